// The list of jobs, and the chosen one with its tripcodes.
import { showChance } from "./chance.js";
import { byId, fill, html } from "./dom.js";
import * as format from "./format.js";
import { badge, fact, listed, showPager } from "./parts.js";

const STATES = {
  END_REASON_FOUND: ["All found", "good"],
  END_REASON_TIME_LIMIT: ["Out of time", "soft"],
  END_REASON_MAX_COST: ["At cost cap", "warn"],
  END_REASON_EXHAUSTED: ["No keys left", "soft"],
  END_REASON_CANCELLED: ["Cancelled", "soft"],
  JOB_STATE_RUNNING: ["Running", "accent"],
  JOB_STATE_PAUSED: ["Paused", "warn"],
};

const running = (job) => job.state === "JOB_STATE_RUNNING";
const stateBadge = (job) => badge(...STATES[job.end_reason ?? job.state]);
const patterns = (job) => listed(job.first_patterns, job.pattern_count, " ");

function jobLink(job, chosenId) {
  const figure = running(job)
    ? format.rate(job.keys_per_second)
    : format.duration(job.running_seconds);
  return html("a", { href: `#${job.id}`, "aria-current": job.id === chosenId },
    html("div", { class: "bar" },
      html("b", { class: "mono clip" }, patterns(job)), stateBadge(job)),
    html("div", { class: "soft clip" }, `${format.count(job.hit_count, "hit")} · ${figure}`));
}

export function showJobs(jobs, chosenId) {
  byId("no-jobs").hidden = jobs.total > 0;
  byId("work").hidden = jobs.total === 0;
  fill(byId("jobs"), jobs.items.map((job) => html("li", {}, jobLink(job, chosenId))));
  showPager(byId("job-pages"), jobs);
}

function obstacles(job) {
  const { options, cost = {} } = job;
  const unpriced = listed(cost.unpriced_workers, cost.unpriced_worker_count);
  return [
    running(job) && !job.worker_count && "No worker is searching for this job.",
    running(job) && job.throttled_by_storage &&
      "Hits come faster than they can be stored, which slows the search.",
    running(job) && options.max_cost && unpriced &&
      `The cost cap keeps out workers without --price-per-hour: ${unpriced}.`,
    job.keys_unverified > 0 &&
      `${format.amount(job.keys_unverified)} keys were claimed by workers that were set aside.`,
  ].filter(Boolean);
}

function title(job) {
  const { count, scheme, long_keys: longKeys, time_limit_seconds: limit } = job.options;
  const terms = [
    `Job ${job.id}`,
    scheme + (longKeys ? ", long keys" : ""),
    count > 0 ? `${format.count(count, "hit")} a pattern` : "every hit",
    limit && `for at most ${format.duration(limit)}`,
  ];
  return [
    html("div", { class: "bar" },
      html("h2", { class: "mono clip", title: patterns(job) }, patterns(job)), stateBadge(job)),
    html("p", { class: "soft" }, terms.filter(Boolean).join(" · ")),
    obstacles(job).map((text) => html("p", { class: "note warn" }, text)),
  ];
}

function missFact({ tripcode, pattern, length }) {
  const wanted = pattern.replace(/^\^/, "").slice(0, length);
  const at = tripcode.includes(wanted)
    ? tripcode.indexOf(wanted)
    : tripcode.toLowerCase().indexOf(wanted.toLowerCase());
  // Classes and look-alike digits leave the match unmarked.
  const text = at < 0 ? tripcode : [
    tripcode.slice(0, at),
    html("mark", {}, tripcode.slice(at, at + length)),
    tripcode.slice(at + length),
  ];
  return fact("Closest miss", html("span", { class: "mono" }, "◆", text),
    `${length} characters of ${pattern}`);
}

function costFact(job) {
  const { cost = {}, options } = job;
  if (!cost.so_far && !cost.per_hour && !options.max_cost) return null;
  const remarks = [
    cost.per_hour && `${format.money(cost.per_hour)} an hour`,
    cost.expected && running(job) && `${format.money(cost.expected)} expected in all`,
    options.max_cost && `capped at ${format.money(options.max_cost)}`,
  ];
  return fact("Cost so far", format.money(cost.so_far),
    remarks.filter(Boolean).map((text) => html("div", {}, text)));
}

function facts(job) {
  const { odds = {}, options } = job;
  const several = job.pattern_count > 1 && options.count > 0;
  return [
    job.closest_miss && job.end_reason !== "END_REASON_FOUND" && missFact(job.closest_miss),
    odds.seconds_to_next_hit && fact("Expected wait", format.duration(odds.seconds_to_next_hit),
      odds.seconds_to_finish && (several || options.count > 1)
        ? `${format.duration(odds.seconds_to_finish)} for all hits`
        : `95% within ${format.duration(odds.seconds_to_95_percent)}`),
    fact("Hits", format.whole(job.hit_count), [
      html("div", {}, `${format.amount(odds.hits_expected)} expected by now`),
      several && html("div", {}, `${format.whole(job.retired_pattern_count)} of ` +
        `${format.count(job.pattern_count, "pattern")} satisfied`),
    ]),
    running(job) && fact("Rate", format.rate(job.keys_per_second),
      `on ${format.count(job.worker_count, "worker")}`),
    fact("Keys tried", format.amount(job.keys_tried), [
      html("div", {}, `in ${format.duration(job.running_seconds)}`),
      odds.probability &&
        html("div", {}, `odds of 1 in ${format.amount(1 / odds.probability)}`),
    ]),
    costFact(job),
  ];
}

function hitRow(hit, job, now) {
  const time = format.time(hit.find_time);
  const when = format.day(time) === format.day(now) ? format.preciseClock(time) : format.day(time);
  return html("li", { class: "bar", title: `${hit.pattern}, ${format.moment(time)}` },
    html("span", { class: "mono tripcode" }, `◆${hit.tripcode}`),
    html("span", { class: "soft clip" }, job.pattern_count > 1 ? hit.pattern : when));
}

// `chosen` is null if the address names no job.
export function showJob(chosen, now) {
  const { job, hits = { total: 0 } } = chosen ?? {};
  fill(byId("job-title"),
    job ? title(job) : html("p", { class: "empty" }, "There is no such job. Choose another."));
  showChance(job);
  fill(byId("job-facts"), job && facts(job));
  fill(byId("hits"), hits.total === 0 ? html("p", { class: "empty" }, "None yet.") : [
    html("ul", {}, hits.items.map((hit) => hitRow(hit, job, now))),
    html("p", { class: "soft" }, "Keys: ", html("code", {}, `tripfleet hits ${job.id}`)),
  ]);
  showPager(byId("hit-pages"), hits);
}

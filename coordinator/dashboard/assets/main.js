// Polls the coordinator, and redraws the page when it answers or the viewer chooses something.
import { byId, fill } from "./dom.js";
import { showHistory, showTotals } from "./fleet.js";
import * as format from "./format.js";
import { showJob, showJobs } from "./jobs.js";
import { press } from "./parts.js";
import { showWorkers } from "./workers.js";

const POLL_MS = 2000;
const HISTORY_MS = 10000;
const PATIENCE_MS = 8000;

const choices = { span: 3600, jobPage: 0, hitPage: 0, workerPage: 0, sort: "state", filter: "" };
let shown = null; // The last whole set of answers.
let pointer = null;
let timer;
let polling = false;
let pollAgain = false;

// The coordinator answered, with this sentence.
class Refusal extends Error {}

// Gives null for what does not exist. `now` is by the coordinator's clock, like all other times.
async function get(name, parameters) {
  // A relative address would inherit a password in the page's own, which fetch refuses.
  const url = new URL(`data/${name}`, location.origin + location.pathname);
  url.search = new URLSearchParams(parameters);
  const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (response.status === 404) return null;
  if (response.status > 500) throw new Error("A proxy cannot reach the coordinator.");
  if (!response.ok) throw new Refusal(await response.text());
  return { ...(await response.json()), now: format.time(response.headers.get("Date")) };
}

async function load() {
  const { jobPage, hitPage, workerPage, sort, filter } = choices;
  const withHistory = !shown || performance.now() - shown.historyMs > HISTORY_MS;
  const [{ fleet = {}, history = [], now }, jobs, workers] = await Promise.all([
    get("fleet", withHistory ? { history: 1 } : {}),
    get("jobs", { page: jobPage }),
    get("workers", { page: workerPage, sort, filter }),
  ]);
  // The job in view stays there when it ends and drops down the list.
  const named = location.hash.slice(1);
  const id = named || shown?.chosen?.job.id || jobs.items[0]?.id;
  let chosen = id ? await get("job", { id, page: hitPage }) : null;
  if (!chosen && !named && jobs.total > 0) chosen = await get("job", { id: jobs.items[0].id });
  return {
    fleet, now, jobs, chosen, workers,
    filtered: filter !== "",
    history: withHistory ? history : shown.history,
    historyMs: withHistory ? performance.now() : shown.historyMs,
  };
}

function draw() {
  if (!shown) return;
  press(byId("spans"), choices.span);
  press(byId("orders"), choices.sort);
  showTotals(shown.fleet);
  showJobs(shown.jobs, shown.chosen?.job.id);
  showWorkers(shown.workers, shown.filtered);
  showJob(shown.chosen, shown.now);
  showHistory(shown, choices.span, pointer);
}

function showLink(live, problem) {
  document.body.dataset.link = live ? "live" : shown ? "lost" : "connecting";
  document.title = live ? "tripfleet" : "tripfleet (offline)";
  byId("link").className = `badge ${live ? "good" : "bad"}`;
  fill(byId("link"), live ? "Live" : "Offline");
  byId("alert").hidden = !problem;
  fill(byId("alert"), problem);
}

function explain(error) {
  const cause = error instanceof Refusal
    ? error.message
    : "The coordinator cannot be reached. This page goes on trying.";
  return shown ? `${cause} The figures are from ${format.moment(shown.now)}.` : cause;
}

// One poll runs at a time, so answers cannot overtake each other. A hidden tab rests.
async function poll() {
  clearTimeout(timer);
  pollAgain = polling;
  if (polling) return;
  polling = true;
  try {
    shown = await load();
    showLink(true, shown.fleet.storage_error);
  } catch (error) {
    showLink(false, explain(error));
  }
  polling = false;
  if (!document.hidden) timer = setTimeout(poll, pollAgain ? 0 : POLL_MS);
  draw();
}

function choose(changes) {
  Object.assign(choices, changes);
  poll();
}

function onButton(id, changes) {
  byId(id).addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button) choose(changes(button.value));
  });
}

function point(at) {
  pointer = at;
  if (shown) showHistory(shown, choices.span, pointer);
}

onButton("spans", (span) => ({ span: Number(span) }));
onButton("orders", (sort) => ({ sort, workerPage: 0 }));
onButton("job-pages", (jobPage) => ({ jobPage }));
onButton("hit-pages", (hitPage) => ({ hitPage }));
onButton("worker-pages", (workerPage) => ({ workerPage }));
byId("filter").addEventListener("input", ({ target }) =>
  choose({ filter: target.value.trim(), workerPage: 0 }));
byId("history").addEventListener("pointermove", ({ clientX, currentTarget }) =>
  point(clientX - currentTarget.getBoundingClientRect().left));
byId("history").addEventListener("pointerleave", () => point(null));
addEventListener("hashchange", () => choose({ hitPage: 0 }));
addEventListener("resize", draw);
document.addEventListener("visibilitychange", () => document.hidden || poll());
poll();

// The chance that a hit should have come by now. It is a measure of luck, not of progress.
import { Chart } from "./chart.js";
import { byId, fill, html } from "./dom.js";
import * as format from "./format.js";

const HEIGHT = 150;
const POINTS = 48;
const UNLUCKY_CHANCE = 0.9;

// The x axis counts mean waits, so that every job has the same curve.
const chanceAfter = (waits) => -Math.expm1(-waits);
const waitsFor = (chance) => -Math.log1p(-Math.min(chance, 1 - 1e-9));

function curve(from, to) {
  return Array.from({ length: POINTS + 1 }, (_, step) => {
    const waits = from + ((to - from) * step) / POINTS;
    return [waits, chanceAfter(waits)];
  });
}

function drawCurve(odds, width) {
  const waits = waitsFor(format.number(odds.chance_by_now));
  const to = Math.max(4, 1.1 * waits);
  const chart = new Chart({ width, height: HEIGHT, from: 0, to, top: 1 });
  // Without a rate there is no time to name.
  const label = (at) => odds.seconds_to_next_hit
    ? format.duration(at * odds.seconds_to_next_hit)
    : `${at.toFixed(1)} × mean wait`;
  const ticks = to < 6 ? [waitsFor(0.5), waitsFor(0.95)] : [waits];
  return chart.draw("The chance of a hit against the time spent searching",
    [0, 0.5, 0.95].map((level) => chart.level(level, format.chance(level))),
    ticks.map((at) => [
      chart.path("grid", [[at, 0], [at, chanceAfter(at)]]),
      chart.tick(at, label(at)),
    ]),
    chart.path("ahead", curve(waits, to)),
    chart.area(curve(0, waits)),
    chart.dot([waits, chanceAfter(waits)]));
}

function remark({ odds, running_seconds: seconds }) {
  // The first seconds of an easy job say more about starting up than about luck.
  if (odds.chance_by_now > UNLUCKY_CHANCE && seconds > 2) {
    return "Only bad luck so far: every key has the same odds.";
  }
  return "Every key has the same odds, so those tried bring the next hit no closer.";
}

const ENDINGS = {
  END_REASON_FOUND: "Every pattern has its hits.",
  END_REASON_EXHAUSTED: "The scheme has no more keys to try.",
};

export function showChance(job) {
  const holder = byId("chance");
  if (!job) return fill(holder);
  if (job.end_reason in ENDINGS || !job.odds?.probability) {
    return fill(holder, html("p", { class: "empty" }, ENDINGS[job.end_reason] ?? "No odds yet."));
  }
  fill(holder,
    html("p", {},
      html("strong", {}, format.chance(job.odds.chance_by_now)),
      job.hit_count ? " chance of another hit since the last" : " chance of a hit by now"),
    html("div", { class: "chart" }, drawCurve(job.odds, holder.clientWidth)),
    html("p", { class: "soft" }, remark(job)));
}

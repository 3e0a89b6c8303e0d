// The fleet's totals, and its rate over time.
import { Chart } from "./chart.js";
import { byId, fill, html } from "./dom.js";
import * as format from "./format.js";
import { fact } from "./parts.js";

const MINUTE = 60;
const HOUR = 3600;
const DAY = 86400;
const TICK_STEPS = [
  ...[1, 2, 5, 10, 15, 30].map((n) => n * MINUTE),
  ...[1, 2, 3, 6, 12].map((n) => n * HOUR),
  ...[1, 2, 5, 10, 15].map((n) => n * DAY),
];
const TICK_PIXELS = 80;

function costRemark(fleet) {
  if (!fleet.paid_worker_count) return "no paid workers";
  if (fleet.unpriced_worker_count) return `${format.whole(fleet.unpriced_worker_count)} unpriced`;
  return `for ${format.count(fleet.paid_worker_count, "worker")}`;
}

export function showTotals(fleet) {
  const setAside = fleet.set_aside_worker_count;
  fill(byId("totals"),
    fact("Fleet rate",
      [format.amount(fleet.claimed_keys_per_second), html("small", {}, " keys/s")],
      `${format.amount(fleet.verified_keys_per_second)} verified by evidence`),
    fact("Workers", format.whole(fleet.worker_count), [
      html("div", {}, format.count(fleet.device_count, "device")),
      setAside && html("div", { class: "bad" }, `${format.whole(setAside)} set aside`),
    ]),
    fact("Cost an hour", fleet.paid_worker_count ? format.money(fleet.paid_per_hour) : "–",
      costRemark(fleet)));
}

// A round number, at least `value`, whose half is round too.
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].find((factor) => factor * unit >= value);
}

// Splits the samples where the coordinator was not running. The store thins them with age.
function unbrokenRuns(samples, now) {
  const runs = [];
  let last = -Infinity;
  for (const { time, rate } of samples) {
    const step = now - last > DAY ? HOUR : now - last > HOUR ? 5 * MINUTE : 10;
    if (time - last > step + 30) runs.push([]);
    runs.at(-1).push([time, rate]);
    last = time;
  }
  return runs;
}

function timeTicks(chart) {
  const shortest = ((chart.to - chart.from) * TICK_PIXELS) / chart.plotWidth;
  const step = TICK_STEPS.find((seconds) => seconds >= shortest) ?? TICK_STEPS.at(-1);
  const zone = new Date().getTimezoneOffset() * MINUTE;
  const ticks = [];
  for (let at = Math.ceil((chart.from - zone) / step) * step + zone; at <= chart.to; at += step) {
    ticks.push(chart.tick(at, (at - zone) % DAY === 0 ? format.day(at) : format.clock(at)));
  }
  return ticks;
}

const sample = (time, rate, workers) => ({ time, rate: format.number(rate), workers });

// Draws the last `span` seconds before `now`, and reads out the sample nearest to the pointer,
// which is `pointer` pixels from the left, or null.
export function showHistory({ fleet, history, now }, span, pointer) {
  const samples = history
    .map((old) => sample(format.time(old.time), old.keys_per_second, old.worker_count))
    .filter(({ time }) => time >= now - span && time < now);
  samples.push(sample(now, fleet.claimed_keys_per_second, fleet.worker_count));

  const holder = byId("history");
  const peak = Math.max(...samples.map(({ rate }) => rate));
  const chart = new Chart({
    width: holder.clientWidth,
    height: holder.clientHeight,
    // A young coordinator fills the width, rather than a sliver of an hour.
    from: span > HOUR ? now - span : Math.min(samples[0].time, now - 2 * MINUTE),
    to: now,
    top: roundUp(Math.max(peak, 1)),
  });
  const levels = peak > 0 ? [0, chart.top / 2, chart.top] : [0];
  const distance = ({ time }) => Math.abs(chart.x(time) - (pointer ?? chart.width));
  const chosen = samples.reduce((best, next) => (distance(next) < distance(best) ? next : best));
  fill(holder, chart.draw(`The fleet's rate over time, at most ${format.rate(peak)}`,
    levels.map((level) => chart.level(level, format.amount(level).replace(/\.0+ /, " "))),
    timeTicks(chart),
    unbrokenRuns(samples, now).map((run) => chart.area(run)),
    chart.dot([chosen.time, chosen.rate])));
  fill(byId("readout"), pointer !== null &&
    `${format.moment(chosen.time)}: ${format.rate(chosen.rate)} from ` +
    format.count(chosen.workers, "worker"));
}

// The table of workers. The coordinator filters, sorts and pages it.
import { byId, fill, html } from "./dom.js";
import * as format from "./format.js";
import { badge, showPager } from "./parts.js";

const HOT_CELSIUS = 85;
const NOTHING = "–";

const STATES = {
  WORKER_STATE_WORKING: ["Working", "good"],
  WORKER_STATE_IDLE: ["Idle", "warn"],
  WORKER_STATE_DISCONNECTED: ["Gone", "soft"],
  WORKER_STATE_SET_ASIDE: ["Set aside", "bad"],
};

function deviceList(devices) {
  const counts = new Map();
  for (const { id, name = id } of devices) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].map(([name, count]) => (count > 1 ? `${count} × ${name}` : name)).join(", ");
}

function nameCell(worker, devices) {
  const problems = [
    worker.set_aside_reason,
    ...devices.map(({ id, problem }) => problem && `${id}: ${problem}`),
  ];
  const seen = `Worker ${worker.id}, last seen ${format.moment(format.time(worker.last_seen_time))}`;
  return html("td", { title: seen },
    html("div", { class: "clip" }, worker.name ?? worker.id),
    html("div", { class: "soft clip" }, deviceList(devices)),
    problems.filter(Boolean).map((text) => html("div", { class: "problem bad" }, text)));
}

function temperatureCell(devices) {
  const readings = devices.map((device) => device.temperature_celsius).filter(Number.isFinite);
  const hottest = Math.max(...readings);
  const watts = devices.reduce((sum, device) => sum + format.number(device.power_watts), 0);
  return html("td", { "data-label": "Temp.", class: hottest >= HOT_CELSIUS && "bad" },
    readings.length > 0 ? `${Math.round(hottest)} °C` : NOTHING,
    watts > 0 && html("div", { class: "soft" }, `${format.whole(watts)} W`));
}

function row(worker) {
  const { devices = [], state, price_per_hour: price } = worker;
  const cell = (label, text) => html("td", { "data-label": label }, text);
  const rate = (value) => (state === "WORKER_STATE_WORKING" ? format.amount(value) : NOTHING);
  const paid = price !== undefined && state !== "WORKER_STATE_DISCONNECTED";
  return html("tr", {},
    nameCell(worker, devices),
    html("td", {}, badge(...STATES[state])),
    cell("Claimed", rate(worker.claimed_keys_per_second)),
    cell("Verified", rate(worker.verified_keys_per_second)),
    temperatureCell(devices),
    cell("Cost an hour", paid ? format.money(price) : NOTHING));
}

export function showWorkers(workers, filtered) {
  const none = workers.total === 0;
  byId("no-workers").hidden = !none || filtered;
  byId("roster").hidden = none && !filtered;
  byId("no-match").hidden = !none;
  fill(byId("workers"), workers.items.map(row));
  showPager(byId("worker-pages"), workers);
}

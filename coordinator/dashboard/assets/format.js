// Figures in the words that the command line uses. Protobuf's JSON leaves out a zero and quotes a
// 64-bit number, so each function takes those too.

export const number = (value) => Number(value ?? 0);

export function amount(value) {
  let scaled = number(value);
  if (scaled > 0 && scaled < 0.001) return "under 0.001";
  if (scaled < 999.5) return String(Number(scaled.toPrecision(3)));
  for (const prefix of "kMGTPE") {
    scaled /= 1000;
    if (scaled < 999.5) return `${scaled.toPrecision(3)} ${prefix}`;
  }
  return number(value).toExponential(2);
}

export const rate = (value) => `${amount(value)} keys/s`;

const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
export const whole = (value) => grouped.format(number(value));

export const count = (value, noun) => `${whole(value)} ${noun}${number(value) === 1 ? "" : "s"}`;

export function duration(value) {
  const seconds = number(value);
  const days = seconds / 86400;
  if (!Number.isFinite(seconds)) return "never";
  if (seconds === 0) return "0 s";
  if (seconds < 0.001) return "under 1 ms";
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 59.5) return `${seconds.toFixed(seconds < 9.95 ? 1 : 0)} s`;
  if (days >= 730) return `${amount(days / 365.25)} years`;
  if (days >= 2) return `${amount(days)} days`;
  const [step, large, small] = seconds < 3599.5 ? [1, "min", "s"] : [60, "h", "min"];
  const steps = Math.round(seconds / step);
  return `${Math.floor(steps / 60)} ${large}${steps % 60 ? ` ${steps % 60} ${small}` : ""}`;
}

export function chance(value) {
  const percent = 100 * number(value);
  if (percent > 99.9) return "over 99.9%";
  if (percent > 99) return `${percent.toFixed(1)}%`;
  if (percent > 0 && percent < 0.01) return "under 0.01%";
  return `${Number(percent.toPrecision(2))}%`;
}

// Prices are in the user's own currency, so there is no sign.
export function money(value) {
  const sum = number(value);
  if (sum > 0 && sum < 0.005) return "under 0.01";
  return sum < 1000 ? sum.toFixed(2) : sum < 1e6 ? whole(sum) : amount(sum);
}

// Times are in seconds since 1970, and are shown in the viewer's zone.
export const time = (timestamp) => Date.parse(timestamp) / 1000;

function timeFormat(options) {
  const format = new Intl.DateTimeFormat("en", { hourCycle: "h23", ...options });
  return (seconds) => format.format(seconds * 1000);
}

export const clock = timeFormat({ timeStyle: "short" });
export const preciseClock = timeFormat({ timeStyle: "medium" });
export const day = timeFormat({ month: "short", day: "numeric" });
export const moment = (seconds) => `${day(seconds)}, ${preciseClock(seconds)}`;

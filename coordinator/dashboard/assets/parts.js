// Pieces that several panels use.
import { fill, html } from "./dom.js";
import { whole } from "./format.js";

// `tone` is a colour class: good, warn, bad, accent or soft.
export const badge = (text, tone) => html("span", { class: `badge ${tone}` }, text);

export const fact = (name, value, remark) =>
  html("div", {},
    html("dt", {}, name),
    html("dd", {}, value),
    html("dd", { class: "soft" }, remark));

// The first few of `total` names.
export const listed = (names = [], total = 0, separator = ", ") =>
  names.join(separator) + (total > names.length ? ` and ${whole(total - names.length)} more` : "");

// Marks the one button in `group` that has this value.
export function press(group, value) {
  for (const button of group.querySelectorAll("button")) {
    button.setAttribute("aria-pressed", button.value === String(value));
  }
}

// The value of each button is the page that it leads to.
export function showPager(nav, { total, page, page_size: size, items }) {
  if (total === 0 || total <= size) return fill(nav);
  const before = page * size;
  const button = (label, sign, to, disabled) =>
    html("button", { value: to, disabled, "aria-label": label }, sign);
  fill(nav,
    html("span", { class: "soft" },
      `${whole(before + 1)}–${whole(before + items.length)} of ${whole(total)}`),
    button("Previous page", "‹", page - 1, page === 0),
    button("Next page", "›", page + 1, before + size >= total));
}

// A pair of axes, drawn in screen pixels so that labels keep their size at any width.
import { svg } from "./dom.js";

const MARGIN = { left: 48, right: 8, top: 8, bottom: 20 };

export class Chart {
  // x runs from `from` to `to`, and y from 0 to `top`.
  constructor({ width, height, from, to, top }) {
    Object.assign(this, { width, height, from, to, top });
    this.plotWidth = Math.max(1, width - MARGIN.left - MARGIN.right);
  }

  x(value) {
    return MARGIN.left + (this.plotWidth * (value - this.from)) / (this.to - this.from);
  }

  y(value) {
    return MARGIN.top + (this.height - MARGIN.top - MARGIN.bottom) * (1 - value / this.top);
  }

  level(value, label) {
    const y = Math.round(this.y(value)) + 0.5;
    return [
      svg("line", { class: "grid", x1: MARGIN.left, x2: this.x(this.to), y1: y, y2: y }),
      svg("text", { x: MARGIN.left - 8, y: y + 4, "text-anchor": "end" }, label),
    ];
  }

  tick(value, label) {
    const x = this.x(value);
    const anchor = x > this.width - 24 ? "end" : "middle";
    return svg("text", { x, y: this.height - 3, "text-anchor": anchor }, label);
  }

  // `points` are [x, y] pairs.
  path(kind, points) {
    const steps = points.map(([x, y]) => `${this.x(x).toFixed(1)} ${this.y(y).toFixed(1)}`);
    return svg("path", { class: kind, d: `M${steps[0]}L${steps.join(" ")}` });
  }

  area(points) {
    const outline = [[points[0][0], 0], ...points, [points.at(-1)[0], 0]];
    return [this.path("area", outline), this.path("line", points)];
  }

  dot([x, y]) {
    return svg("circle", { class: "dot", cx: this.x(x), cy: this.y(y), r: 5 });
  }

  draw(description, ...children) {
    const { width, height } = this;
    return svg("svg", { width, height, role: "img", "aria-label": description }, children);
  }
}

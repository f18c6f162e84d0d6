// A bar for each total, with theory as a line over them. Drawn at its real size, so that text stays sharp.
import { formatted, shape } from "./dom.js";

const MOST_DOTS = 40;

export function createHistogram(holder) {
  let latest = null;
  const draw = () => latest && holder.clientWidth && holder.replaceChildren(chart(holder, latest));
  new ResizeObserver(draw).observe(holder);
  return (totals, counts, expected = null, { labels = totals, colours = [], caption = "Rolls of each total" } = {}) => {
    latest = { totals, counts, expected, names: labels, colours, caption };
    draw();
  };
}

function chart(holder, { totals, counts, expected, names, colours, caption }) {
  const { clientWidth: width, clientHeight: height } = holder;
  const em = parseFloat(getComputedStyle(holder).fontSize);
  const slot = width / totals.length;
  const floor = height - 1.5 * em;
  if (floor < 1.5 * em) return ""; // a notice has taken its room
  const tallest = Math.max(4, ...counts, ...(expected ?? []));
  const x = (index) => (index + 0.5) * slot;
  const y = (count) => floor - (count / tallest) * Math.max(0, floor - 1.5 * em);
  const room = (texts) => (Math.max(...texts.map((text) => String(text).length)) * 0.6 + 0.3) * em;
  const shrunk = Math.min(1, slot / (1.05 * room(names.map((name) => String(name).replace("+", ""))))); // smaller names are better than every other one
  const every = shrunk >= 0.75 ? 1 : [2, 5, 10, 20, 50, 100, 200, 500].find((step) => step * slot >= 1.15 * room(names)) ?? 1000;
  const isUnbroken = totals[totals.length - 1] - totals[0] === totals.length - 1;
  const countsFit = slot >= (expected ? 0.75 : 0.85) * room(counts.map(formatted));

  const label = names.flatMap((name, index) => (counts[index] ? `${name}: ${counts[index]}` : [])).join(", ");
  const svg = shape("svg", { width, height, role: "img", "aria-label": `${caption}. ${label || "None yet"}.` });
  const labels = [];
  totals.forEach((total, index) => {
    const count = counts[index];
    const bar = { x: x(index) - 0.42 * slot, y: y(count), width: 0.84 * slot, height: floor - y(count) };
    const paint = colours[index] ? { class: "coloured", fill: colours[index] } : { class: "bar" };
    if (count) svg.append(shape("rect", { ...paint, rx: Math.min(slot / 12, em / 4), ...bar }));
    if (count && countsFit) {
      // Beside theory's line, a number above a bar could be taken for theory's, so it goes to the bar's foot.
      const place = expected ? { class: "count foot", y: floor - 0.25 * em } : { class: "count", y: y(count) - 0.35 * em };
      labels.push(shape("text", { x: x(index), ...place }, formatted(count)));
    }
    const margin = every === 1 ? 0 : room([names[index]]) / 2; // a name wider than its bar must stay inside the chart
    const at = { x: Math.min(Math.max(x(index), margin), width - margin), y: height - 0.25 * em, "font-size": every === 1 ? shrunk * em : em };
    if ((isUnbroken ? total : index) % every === 0) labels.push(shape("text", at, names[index]));
  });
  svg.append(shape("line", { class: "axis", x1: 0, x2: width, y1: floor, y2: floor }));
  if (expected) {
    const points = expected.map((count, index) => [x(index), y(count)]);
    svg.append(shape("polyline", { class: "theory", points: points.join(" ") }));
    if (points.length <= MOST_DOTS) svg.append(...points.map(([cx, cy]) => shape("circle", { cx, cy, r: em / 4 })));
  }
  if (!countsFit && counts.some(Boolean)) labels.push(shape("text", { class: "scale", x: 0, y: em }, `Tallest bar: ${Math.max(...counts)}`));
  svg.append(...labels);
  return svg;
}

// A share closing in on its chance. Each step along the axis is ten times as many trials.
import { canvas, line, percent, text, ticks, widest } from "./board-scale.js";
import { formatted, shape } from "./dom.js";

const last = (points) => points[points.length - 1];

export function closingChart(room, { label, unit, chance, band, ours, one }, virtual) {
  const { width, height } = room;
  const em = Math.min(room.em, height / 8);
  const paths = Object.entries({ virtual, one, ours }).filter(([, points]) => points?.length);
  const fewest = Math.min(10 ** Math.floor(Math.log10(ours[0]?.[0] ?? 1)), 100);
  const most = 1.3 * Math.max(100 * fewest, ...paths.map(([, points]) => last(points)[0]));
  // Early shares can be anything, and would squash the rest. The axis leaves room for all that come later.
  const later = paths.flatMap(([, points]) => points.filter(([n], place) => n * chance >= 2 || place === points.length - 1));
  const top = Math.min(1, 1.1 * Math.max(2.2 * chance, ...later.map(([, share]) => share)));
  const left = 2.6 * em;
  const floor = height - 2 * em;
  const x = (n) => left + (Math.log(Math.max(n / fewest, 1)) / Math.log(most / fewest)) * (width - left);
  const y = (share) => floor - (share / top) * (floor - 0.5 * em);

  const now = ours.length ? `The class has ${percent(last(ours)[1])}` : "None yet";
  const svg = canvas(room, `${label}, as a share of ${unit}. ${now}, and theory says ${percent(chance)}.`);
  for (const share of ticks(top, Math.min(5, floor / em / 1.6), 0)) {
    svg.append(line([[left, y(share)], [width, y(share)]], share ? "rule" : "axis"));
    svg.append(text(percent(share), left - 0.3 * em, y(share) + 0.22 * em, 0.65 * em, "scale"));
  }
  let taken = -Infinity;
  for (let n = fewest; n <= most; n *= 10) {
    const reach = 0.35 * em * widest([formatted(n)], room);
    const at = Math.min(x(n), width - reach);
    if (at - reach < taken) continue;
    svg.append(text(formatted(n), at, floor + 0.9 * em, 0.7 * em));
    taken = at + reach + 0.3 * em;
  }
  svg.append(text(`Number of ${unit}`, (left + width) / 2, height - 0.25 * em, 0.6 * em, "expected"));
  const within = band.slice(0, band.findIndex(([n]) => n >= most) + 1 || band.length);
  const edge = (side) => within.map((point) => [Math.min(x(point[0]), width), y(point[side])]);
  svg.append(shape("polygon", { class: "luck", points: [...edge(1), ...edge(2).reverse()].join(" ") }));
  svg.append(line([[left, y(chance)], [width, y(chance)]], "theory"));
  for (const [kind, points] of paths) {
    const [n, share] = last(points);
    svg.append(line(points.filter(([each]) => each >= fewest).map(([each, at]) => [x(each), y(at)]), kind));
    svg.append(shape("circle", { class: `tip ${kind}`, cx: x(n), cy: y(share), r: 0.25 * em }));
  }
  return svg;
}

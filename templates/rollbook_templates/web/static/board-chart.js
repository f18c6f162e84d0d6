// Bars, or a curve, over a row of outcomes. Numbers stand in rows below, where theory's marks cannot cover them.
import { STEPS, canvas, described, finePercent, line, percent, rounded, text, ticks, widest } from "./board-scale.js";
import { shape } from "./dom.js";

const SMALLEST = 0.56; // of the text's usual size
const FEW = 3; // outcomes, whose shares say more than their counts
const MOST_ARRIVALS = 4; // over one bar

export const reachOf = ({ values, theory }) => Math.max(...values, ...(theory?.high ?? theory?.expected ?? []));

// `series` has `values`, and perhaps `theory`. `gains` are those of each bar since the last summary.
export function chart(room, part, series, { gains = [], numbers = true, colour = null, reach = 0 } = {}) {
  const { values } = series;
  const { width, height } = room;
  const em = Math.min(room.em, height / 6);
  const count = part.labels.length;
  const top = 1.04 * Math.max(4, part.start ?? 0, reach, reachOf(series));
  const scaleRoom = (widest([rounded(Math.ceil(top)) + (series.unit ?? "")], room) + 0.6) * 0.65 * em;
  const namesRoom = (widest(["Expected"], room) + 0.5) * 0.6 * em;
  const sizeFor = (texts, gutter) => Math.min(0.8 * em, (width - gutter) / count / (widest(texts, room) + 0.35));

  const wanted = numbers && !part.places ? rowsOf(series, part.chart === "curve") : [];
  const rows = wanted.filter((row) => sizeFor(row.texts, namesRoom) >= SMALLEST * em);
  const left = part.places ? Math.max(2 * em, scaleRoom) : Math.max(scaleRoom, rows.length ? namesRoom : 0);
  const rowSize = Math.min(...rows.map((row) => sizeFor(row.texts, left)));
  const floor = height - 1.35 * em - (rows.length ? rows.length * 1.4 * rowSize : 0);
  const { x, slot, marks } = part.places ? sharedAxis(part, left, width) : ownAxis(part, left, width);
  const y = (value) => floor - (value / top) * (floor - 0.5 * em);

  const svg = canvas(room, described(part.axis, part.labels, values));
  for (const value of ticks(top, Math.min(5, floor / em / 1.6))) {
    svg.append(line([[left, y(value)], [width, y(value)]], value ? "rule" : "axis"));
    svg.append(text(rounded(value) + (series.unit ?? ""), left - 0.3 * em, y(value) + 0.22 * em, 0.65 * em, "scale"));
  }
  const draw = part.chart === "curve" ? curve : bars;
  svg.append(...draw({ x, y, slot, em, floor }, series, (place) => colour ?? part.colours[place], gains));
  svg.append(...labels(room, marks, { em, left, y: floor + 1.02 * em }));
  rows.forEach((row, down) => {
    const at = floor + 1.35 * em + (down * 1.4 + 1.03) * rowSize;
    svg.append(text(row.name, left - 0.3 * em, at, Math.min(rowSize, 0.6 * em), `scale ${row.kind}`));
    svg.append(...row.texts.map((words, place) => text(words, x(place), at, rowSize, row.kind)));
  });
  return svg;
}

function rowsOf({ n, values, theory }, isCurve) {
  return [
    n && { name: "We got", kind: "count", texts: values.map(rounded) },
    n && !isCurve && values.length <= FEW && { name: "Share", kind: "count", texts: values.map((value) => finePercent(value / n)) },
    theory && { name: "Expected", kind: "expected", texts: theory.expected.map(rounded) },
    theory?.chances && { name: "Chance", kind: "expected", texts: theory.chances.map(values.length <= FEW ? finePercent : percent) },
  ].filter(Boolean);
}

function ownAxis(part, left, width) {
  const slot = (width - left) / part.labels.length;
  const x = (place) => left + (place + 0.5) * slot;
  return { x, slot, marks: part.labels.map((label, place) => [label, x(place)]) };
}

// Parts whose outcomes are numbers stand on the same axis, so that their spreads can be compared.
function sharedAxis({ places, span: [low, high, widestStep] }, left, width) {
  const unit = (width - left) / (high - low + widestStep);
  const at = (value) => left + (value - low + widestStep / 2) * unit;
  const step = Math.min(...places.slice(1).map((value, place) => value - places[place]));
  const whole = ticks(high - Math.ceil(low), 12).map((value) => value + Math.ceil(low));
  return { x: (place) => at(places[place]), slot: step * unit, marks: whole.map((value) => [String(value), at(value)]) };
}

// Labels shrink before any is left out. Names are cut short, since a bar with no name means nothing.
function labels(room, marks, { em, left, y }) {
  const gap = marks.length > 1 ? marks[1][1] - marks[0][1] : room.width - left;
  const sizeOf = (texts, every) => Math.min(0.95 * em, (every * gap) / (widest(texts, room) + 0.35));
  let texts = marks.map(([label]) => label);
  const isNamed = texts.some((label) => !/^[-−\d]/.test(label));
  for (let most = 20; isNamed && most > 2 && sizeOf(texts, 1) < SMALLEST * em; most -= 1) {
    texts = texts.map((label) => (label.length > most ? `${label.slice(0, most - 1)}…` : label));
  }
  const every = STEPS.find((step) => sizeOf(texts, step) >= SMALLEST * em) ?? marks.length;
  const withRoomToMove = ((every + 0.5) * gap) / (1.5 * widest(texts, room) + 0.25);
  const size = Math.min(sizeOf(texts, every), every > 1 ? Math.max(withRoomToMove, SMALLEST * em) : Infinity);
  // Counted back from the last, which may be an open bin, and is moved in from the edge.
  const shown = [];
  for (let place = marks.length - 1, free = room.width; place >= 0; place -= every) {
    const half = (widest([texts[place]], room) * size) / 2;
    const x = Math.min(marks[place][1], room.width - half);
    if (x + half > free + 0.5) continue;
    shown.unshift(text(texts[place], x, y, size));
    free = x - half - 0.2 * size;
  }
  return shown;
}

function bars({ x, y, slot, em, floor }, { n, values, theory }, colourOf, gains) {
  const half = Math.min(0.4 * slot, 4 * em);
  const box = (place, reach, low, high, more) =>
    shape("rect", { x: x(place) - reach, y: y(high), width: 2 * reach, height: y(low) - y(high), ...more });
  return values.flatMap((value, place) => {
    const marks = value ? [box(place, half, 0, value, { class: "bar", fill: colourOf(place) })] : [];
    if (theory && !n) marks.push(box(place, half, 0, theory.expected[place], { class: "awaited", fill: colourOf(place) }));
    if (theory?.low) marks.push(box(place, Math.min(0.45 * half, 0.6 * em), theory.low[place], theory.high[place], { class: "luck" }));
    if (theory) marks.push(line([-1, 1].map((side) => [x(place) + side * 1.1 * half, y(theory.expected[place])]), "theory"));
    const radius = Math.min(half, 0.32 * em);
    for (let drop = 0; drop < Math.min(gains[place] ?? 0, MOST_ARRIVALS); drop += 1) {
      const ball = shape("circle", { class: "arrival", cx: x(place), cy: y(value) - radius, r: radius, fill: colourOf(place) });
      ball.style.setProperty("--from", `${-Math.min(y(value), floor / 2)}px`);
      ball.style.animationDelay = `${drop * 70}ms`;
      marks.push(ball);
    }
    return marks;
  });
}

function curve({ x, y, slot, em }, { values, theory, runs = [] }, colourOf, gains) {
  const points = (heights) => heights.map((value, place) => [x(place), y(value)]);
  const marks = runs.map((run) => line(points([values[0], ...run]), "run"));
  if (theory?.low) marks.push(shape("polygon", { class: "luck", points: [...points(theory.low), ...points(theory.high).reverse()].join(" ") }));
  if (theory) marks.push(line(points(theory.expected), "theory"));
  else marks.push(line(points(values), "ours"));
  const dot = ([cx, cy], place) =>
    shape("circle", { class: gains[place] ? "bar moved" : "bar", cx, cy, r: Math.min(0.3 * em, 0.4 * slot), fill: colourOf(place) });
  return [...marks, ...points(values).map(dot)];
}

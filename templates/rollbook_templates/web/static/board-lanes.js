// Horses in their lanes: as far along as they have moved in one race, or as the races that they have won.
import { canvas, described, finePercent, line, rounded, text, widest } from "./board-scale.js";
import { formatted, shape } from "./dom.js";

// `length` is that of the track, if this is one race.
export function lanes(room, part, { values, theory, length }, { gains = [], numbers = true, colour = null } = {}) {
  const headed = numbers && theory ? 1 : 0;
  const lane = room.height / (values.length + headed);
  const size = Math.min(room.em, 0.72 * lane);
  const columns = [
    !length && { name: "Won", kind: "count", texts: values.map(formatted) },
    headed && { name: "Expected", kind: "expected", texts: theory.expected.map(rounded) },
    headed && { name: "Chance", kind: "expected", texts: theory.chances.map(finePercent) },
  ].filter(Boolean);
  const widthOf = ({ name, texts }) => (Math.max(widest(texts, room) * 0.8, headed * widest([name], room) * 0.65) + 0.6) * size;
  const left = (widest(part.labels, room) + 0.5) * size;
  const right = room.width - columns.reduce((sum, column) => sum + widthOf(column), 0);
  const top = length ?? Math.max(4, ...values, ...(theory?.high ?? theory?.expected ?? []));
  const x = (value) => left + (value / top) * (right - left - lane);
  const y = (place) => (place + headed + 0.5) * lane;
  const box = (place, from, to, height, more) =>
    shape("rect", { x: from, y: y(place) - (height * lane) / 2, width: to - from, height: height * lane, ...more });

  const svg = canvas(room, described(length ? "Moves in one race" : part.axis, part.labels, values));
  values.forEach((value, place) => {
    const hasWon = value === length;
    svg.append(box(place, left, right, 0.92, { class: hasWon ? "lane won" : "lane" }));
    svg.append(text(part.labels[place], left - 0.35 * size, y(place) + 0.35 * size, size, "end"));
    if (value) svg.append(box(place, left, x(value), 0.56, { class: "bar", fill: colour ?? part.colours[place] }));
    if (theory?.low) svg.append(box(place, x(theory.low[place]), x(theory.high[place]), 0.3, { class: "luck" }));
    if (theory) svg.append(line([-0.4, 0.4].map((side) => [x(theory.expected[place]), y(place) + side * lane]), "theory"));
    else svg.append(horse(x(value), y(place), lane, gains[place] ? x(value - gains[place]) - x(value) : 0));
  });
  for (let step = 1; length && step <= length; step += 1) {
    svg.append(line([[x(step), 0], [x(step), room.height]], step === length ? "finish" : "furlong"));
  }
  let edge = right;
  for (const column of columns) {
    edge += widthOf(column);
    if (headed) svg.append(text(column.name, edge - 1, 0.7 * lane, 0.65 * size, `end ${column.kind}`));
    svg.append(...column.texts.map((words, place) => text(words, edge - 1, y(place) + 0.3 * size, 0.8 * size, `end ${column.kind}`)));
  }
  return svg;
}

// Drawn, since not every computer has a font with a horse in it.
const HORSE =
  "M1 9Q3 6 5 8L12 8L15 3L15.5 1L17 3L20 6.5L18.8 7.6L16.8 6.8L15.6 11L18.5 12.5L19 16L17.8 16L17.2 13.6L14.5 13" +
  "L13.6 18.5L12.3 18.5L12.5 13.2L8.5 13L8 15.5L9 18.5L7.7 18.5L6.3 14.5L4.3 15.6L2.8 18L1.7 17.4L3.3 14.2L4.6 12.4L4.5 9.4Q3 9 2 12Z";

function horse(x, y, lane, from) {
  const body = shape("path", { d: HORSE, transform: `translate(${x + 0.03 * lane} ${y - 0.45 * lane}) scale(${lane / 22})` });
  const moving = shape("g", { class: from ? "horse galloping" : "horse" }, body);
  moving.style.setProperty("--from", `${from}px`);
  return moving;
}

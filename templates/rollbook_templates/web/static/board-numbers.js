// The numbers beside a chart: each event's share, figures such as the mean, and the grid of equally likely ways.
import { coloured } from "./board-pane.js";
import { percent } from "./board-scale.js";
import { element } from "./dom.js";

const MOST_TILES = 8;

export function tiles({ events, figures }) {
  const { labels = [], colours, n, values, theory } = events ?? {};
  const shares = labels.slice(0, MOST_TILES).map((label, place) => {
    const range = theory && `luck gives ${percent(theory.low[place] / theory.n)} to ${percent(theory.high[place] / theory.n)}`;
    const ours = n ? percent(values[place] / n) : null;
    return coloured(tile({ label, ours, theory: theory && percent(theory.chances[place]) }, range), colours[place]);
  });
  const all = [...shares, ...figures.map((figure) => tile(figure))];
  return all.length ? [element("div", { class: all.length > 3 ? "tiles many" : "tiles" }, ...all)] : [];
}

function tile({ label, ours, theory }, range) {
  const against = theory ? [" ", element("span", { class: "against" }, "theory ", element("b", {}, theory))] : [];
  const lines = [element("p", { class: "label" }, label), element("p", {}, element("b", { class: "ours" }, ours ?? (theory ? "" : "–")), ...against)];
  return element("div", { class: "tile" }, ...lines, ...(range ? [element("p", { class: "note" }, range)] : []));
}

export function grid({ cells, down, across }) {
  const heading = (words, scope) => element("th", { scope }, words);
  const cell = ([label, colour]) => coloured(element("td", {}, label), colour);
  const rows = cells.map((row, place) => element("tr", {}, ...(down ? [heading(down[place], "row")] : []), ...row.map(cell)));
  if (across) rows.unshift(element("tr", {}, element("td", { class: "corner" }), ...across.map((face) => heading(face, "col"))));
  const isFew = !across && cells.flat().length <= 9 && cells.flat().every(([label]) => label.length <= 6);
  return element("table", { class: isFew ? "ways few" : "ways", "aria-label": "Each equally likely way" }, element("tbody", {}, ...rows));
}

// What each step of the lesson shows: a `view`, and perhaps a `side`. A lab's parts stand side by side.
import { chart, reachOf } from "./board-chart.js";
import { closingChart } from "./board-closing.js";
import { trialsOf } from "./board-frame.js";
import { lanes } from "./board-lanes.js";
import { grid, tiles } from "./board-numbers.js";
import { columns, plot } from "./board-pane.js";
import { settled, votes } from "./board-predictions.js";
import { finePercent } from "./board-scale.js";
import { counted, element, formatted } from "./dom.js";

const VIRTUAL = "#b79ce0";
const stack = (...children) => element("div", { class: "stack" }, ...children);
const title = (words, kind = "") => element("h2", { class: kind }, words);
const note = (words) => element("p", { class: "note" }, words);
const key = (...entries) => element("p", { class: "key" }, ...entries.map(([kind, words]) => element("span", { class: kind }, words)));
const drawn = (part, series, options) => plot((room) => (part.chart === "lanes" ? lanes : chart)(room, part, series, options));
const named = (parts, part) => (parts.length > 1 ? [title(part.title)] : []);
const eachPart = (parts, make) => columns(parts.length === 4 ? 2 : Math.min(parts.length, 3), ...parts.map((part, place) => stack(...make(part, place))));
const gainsOver = (now, before) => now.values.map((value, place) => (before ? value - (before.values[place] ?? 0) : 0));
const THEORY = [["theory", "Theory"], ["luck", "Range that luck gives, 19 times in 20"]];
// Before the first roll, theory is for as many as one student will make.
const ahead = ({ parts, n, planned }) => (n || parts[0].chart === "curve" ? [] : [["", `In ${trialsOf(parts[0], planned)}`]]);

function join({ instructions }) {
  const steps = element("ol", { class: "steps" }, ...instructions.map((step) => element("li", {}, step)));
  return { view: [element("div", { class: "stack middle" }, title("What to do", "large"), steps)] };
}

function predict({ parts }) {
  const how = parts.length > 1 ? "On your phone, tap each part and choose." : "Choose on your phone.";
  const ask = parts.some((part) => part.predictions.length)
    ? [title(`What do you predict? ${how}`, "large"), eachPart(parts, (part) => [...named(parts, part), votes(part, parts.length === 1)])]
    : [element("div", { class: "stack middle" }, title("What do you predict?", "large"), element("p", {}, "Write down your answer before you start."))];
  return { view: ask };
}

function results(parts, before, withTheory) {
  const plain = (series) => series && (withTheory ? series : { ...series, theory: null });
  // Bars of the same outcomes will be compared by their heights, so they share a scale.
  const areAlike = parts.every((part) => part.labels.length === parts[0].labels.length);
  const reach = areAlike ? Math.max(...parts.map((part) => reachOf(plain(part.ours)))) : 0;
  return eachPart(parts, (part, place) => {
    const earlier = before?.parts[place];
    const heading = title(parts.length > 1 ? `${part.title} · ${trialsOf(part, part.ours.n)}` : part.axis);
    const main = [heading, drawn(part, plain(part.ours), { gains: gainsOver(part.ours, earlier?.ours), reach })];
    const figures = part.figures.map((figure) => plain(figure));
    const numbers = tiles({ events: plain(part.events), figures });
    if (withTheory || !part.track) return [...main, ...numbers];
    const race = drawn(part, part.track, { gains: gainsOver(part.track, earlier?.track).map((gain) => Math.max(0, gain)) });
    return [columns(2, stack(title(`One student's race, to ${part.track.length}`), race), stack(...main)), ...numbers];
  });
}

const roll = ({ parts }, { before }) => ({ view: [results(parts, before, false)] });

function reveal(summary, { before }) {
  const { parts, n, done } = summary;
  const judged = parts.flatMap((part) => {
    const list = settled(part, summary);
    return list.length ? [...(parts.length > 1 ? [element("h3", {}, part.title)] : []), ...list] : [];
  });
  const waiting = n && !done ? [note("Our data give their verdict once all have finished, or recording is closed.")] : [];
  const quiet = n && !parts.some((part) => part.signal.raised) ? [note(parts[0].signal.text)] : [];
  const view = [results(parts, before, true), key(...ahead(summary), ...THEORY)];
  return judged.length ? { view, side: [title("Our predictions"), ...judged, note("Theory assumes that there is no bias."), ...waiting, ...quiet] } : { view: [...view, ...quiet] };
}

function why({ parts }) {
  const ways = (part) => (part.why.grid ? grid(part.why.grid) : drawn(part, theoryAlone(part), { numbers: false }));
  const lines = (part) => element("div", { class: "reasons" }, ...part.why.lines.map((words) => element("p", {}, words)));
  if (parts.length === 1) return { view: [columns(2, stack(ways(parts[0])), element("div", { class: "stack middle" }, lines(parts[0])))] };
  const apart = parts[0].why.apart ? [title(parts[0].why.apart, "large")] : [];
  return { view: [columns(parts.length, ...parts.map((part) => stack(title(part.title), ways(part), lines(part)))), ...apart] };
}

function theoryAlone({ ours: { theory } }) {
  return { values: theory.chances.map((chance) => 100 * chance), unit: "%" };
}

function compare(summary, { virtual }) {
  const { parts } = summary;
  const panels = parts.flatMap((part, place) => {
    const made = virtual.of(part, place);
    const size = (n) => (part.chart === "curve" ? counted(n, "run") : trialsOf(part, n));
    const panel = (words, series, colour, kind) => stack(title(words, kind), drawn(part, series, { numbers: false, colour }));
    const of = parts.length > 1 ? `${part.title}: ` : "";
    return [
      panel(`${of}One student · ${trialsOf(part, part.one.n)}`, part.one),
      panel(`The class · ${trialsOf(part, part.ours.n)}`, part.ours),
      ...(made ? [panel(`Virtual · ${size(made.n)}`, made, VIRTUAL, "virtual")] : []),
    ];
  });
  const marked = virtual.presses() ? [["virtual", "Made by this computer, and not stored"]] : [];
  return { view: [columns(panels.length / parts.length, ...panels), key(...ahead(summary), ...THEORY, ...marked)] };
}

function closing({ parts }, { virtual }) {
  const charts = eachPart(parts, (part, place) => {
    const { label, unit, chance, ours } = part.closing;
    const so = ours.length ? `we have ${finePercent(ours[ours.length - 1][1])}, ` : "";
    const heading = `${parts.length > 1 ? `${part.title} · ${label}` : `${label}, as a share of all ${unit}`}: ${so}theory ${finePercent(chance)}`;
    return [title(heading), plot((room) => closingChart(room, part.closing, virtual.of(part, place)?.path))];
  });
  const made = virtual.of(parts[0], 0);
  const marked = made ? [["virtual", `${formatted(made.n)} virtual, not stored`]] : [];
  return { view: [charts, key(["ours", "The class"], ["one", "One student"], ...marked, ...THEORY)] };
}

export const VIEWS = { join, predict, roll, reveal, why, compare, closing };

// The count, the latest results and the chart, as both recorders show them.
import { labelOf } from "./dice.js";
import { byId, element, formatted, last, setText } from "./dom.js";
import { painted } from "./faces.js";
import { createHistogram } from "./histogram.js";
import { roundsLine } from "./rounds.js";
import { drawTrack } from "./track.js";

const LATEST_SHOWN = 5;
const MOST_GROUPS = 4;

export function createRecorderView() {
  const drawHistogram = createHistogram(byId("histogram"));
  return (progress, showsTrack) => {
    const { part, rolls, race, n, planned } = progress;
    setText(byId("count"), formatted(n));
    setText(byId("planned"), `of ${formatted(planned)} ${planned === 1 ? part.trial : part.trials}`);
    Object.assign(byId("progress"), { max: planned, value: n });
    byId("groups").replaceChildren(...(part.groups.length > MOST_GROUPS ? [] : part.groups.map((group) => groupKey(group, progress.counts))), ...roundsLine(progress));
    const won = showsTrack && race.winner !== null;
    const winner = () => element("li", { class: "winner" }, `Horse ${labelOf(part, race.winner)} wins!`);
    const latest = rolls.slice(won ? -2 : -LATEST_SHOWN).map((roll) => chip(roll.dice === part.notation ? part : part.step, roll));
    byId("latest").replaceChildren(...latest, ...(won ? [winner()] : []));
    byId("track").hidden = !showsTrack;
    byId("histogram").hidden = showsTrack;
    if (showsTrack) drawTrack(byId("track"), part, race);
    else drawHistogram(...(part.shape === "decay" ? barsOfThrows : barsOfOutcomes)(progress));
  };
}

function groupKey({ label, totals, colour }, counts) {
  const count = totals.reduce((sum, total) => sum + (counts.get(total) ?? 0), 0);
  return element("span", {}, painted(element("i"), colour), `${label}: ${count} `);
}

function barsOfOutcomes({ part, counts }) {
  const open = part.highest > last(part.totals) ? last(part.totals) : null; // this bar takes the longer waits too
  const countOf = (total) => [...counts].reduce((sum, [each, count]) => sum + (each === total || (total === open && each > open) ? count : 0), 0);
  const labels = part.totals.map((total) => labelOf(part, total) + (total === open ? "+" : ""));
  return [part.totals, part.totals.map(countOf), null, { labels, colours: part.totals.map((total) => part.bar_colours?.[total]), caption: `How often each ${part.word} came up` }];
}

function barsOfThrows({ part, outcomes, planned }) {
  const throws = Array.from({ length: Math.max(Math.min(planned, 30), outcomes.length) + 1 }, (_, place) => place);
  return [throws, throws.map((place) => (place ? outcomes[place - 1] ?? 0 : part.start)), null, { caption: `The ${part.word} after each throw` }];
}

function chip(dice, { total, faces, waiting }) {
  const parts = [element("b", {}, total === undefined ? "?" : labelOf(dice, total))];
  if (faces?.length === 2 && !dice.named && !dice.thrown[0].names.length) parts.push(element("small", {}, `(${faces.join(",")})`));
  if (waiting) parts.push(element("span", { class: "unseen" }, "not saved yet"));
  return element("li", { class: waiting ? "waiting" : "saved" }, ...parts);
}

// A game of rounds, as Chicago is: the target of the next roll, and how the game stands.
import { counted, element } from "./dom.js";

export function roundsLine({ part: { rounds }, outcomes, n }) {
  // With rolls in a file as well, the page cannot tell which round is next.
  if (!rounds || n !== outcomes.length) return [];
  const next = outcomes.length % rounds.length;
  const target = element("b", { class: "round" }, `Target: ${rounds[next].target} `);
  if (!outcomes.length) return [target];
  const areHits = outcomes.slice(-(next || rounds.length)).map((total, place) => total === rounds[place].target);
  const gain = areHits.reduce((sum, isHit, place) => sum + rounds[place][isHit ? "hit" : "miss"], 0);
  const amount = Number(Math.abs(gain).toFixed(2));
  const standing = amount ? `${amount} ${gain > 0 ? "up" : "down"}` : "level";
  return [target, element("span", { class: "round" }, `${next ? "This" : "Last"} game: ${counted(areHits.filter(Boolean).length, "hit")}, ${standing}`)];
}

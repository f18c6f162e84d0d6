// How far one part of a lab has got, from its rolls.
import { last } from "./dom.js";

// `elsewhere` holds the totals and counts of the student's other sessions. Rolls of `repeats` are among those.
export function progressOf(part, allRolls, planned, elsewhere = [], repeats = []) {
  const rolls = allRolls.filter(({ dice }) => dice === part.notation || dice === part.step?.notation);
  const totalsOf = (dice) => (repeats.includes(dice) ? [] : rolls.filter((roll) => roll.dice === dice).map((roll) => roll.total));
  const isKnown = (total) => total !== undefined; // a virtual roll is not, until the server has thrown it
  const race = part.step && runRaces(totalsOf(part.step.notation).filter(isKnown), part.length);
  const made = [...totalsOf(part.notation), ...(race?.winners ?? [])];
  const outcomes = made.filter(isKnown);
  const n = elsewhere.reduce((sum, [, count]) => sum + count, made.length);
  const counts = new Map(elsewhere);
  for (const total of outcomes) counts.set(total, (counts.get(total) ?? 0) + 1);
  const hasEnded = part.shape === "decay" && last(outcomes) === 0;
  return { part, rolls, outcomes, counts, race, n, planned, hasEnded, isDone: n >= planned || hasEnded };
}

// `moves` are those of the race under way, or of the one that the last roll won.
function runRaces(horses, length) {
  const race = { winners: [], moves: new Map(), winner: null, mover: last(horses) };
  for (const horse of horses) {
    if (race.winner !== null) Object.assign(race, { moves: new Map(), winner: null });
    race.moves.set(horse, (race.moves.get(horse) ?? 0) + 1);
    if (race.moves.get(horse) === length) race.winners.push((race.winner = horse));
  }
  return race;
}

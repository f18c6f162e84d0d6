// Rolls as the CSV file that `rollbook export` writes, so that it imports with no flags.
import { labelOf } from "./dice.js";
import { saveFile } from "./dom.js";

// Each recording's `identity` says which it is. A phone's rolls have keys too, so that those it never sent can be told apart.
export function saveRolls(lab, student, rolls, identityOf) {
  const recordings = lab.parts.flatMap((part) => (part.step ? [part, part.step] : [part]));
  const hasFaces = (dice) => !(dice.named && dice.total_is_face);
  const width = Math.max(0, ...recordings.filter(hasFaces).map((dice) => dice.thrown.length));
  const columns = Array.from({ length: width }, (_, die) => `Die ${die + 1}`);
  const keyed = identityOf(recordings[0].notation, 0).startsWith("seat-");
  const header = ["Session", "Session name", "Student", "Dice", "Rolled with", "Order", "Count", "Total", ...columns];
  if (keyed) header.push("Roll key");
  const keyOf = (key) => (keyed ? [key ? `key-${key}` : ""] : []);
  const rows = recordings.flatMap((dice, place) => {
    const labels = [identityOf(dice.notation, place), `recorded ${dice.notation}`, asText(student), dice.notation, "", "as rolled", 1];
    const cellsOf = (faces) => columns.map((_, die) => (hasFaces(dice) ? faces?.[die] ?? "" : ""));
    const own = rolls.filter((roll) => roll.dice === dice.notation);
    return own.map(({ total, faces, key }) => [...labels, labelOf(dice, total), ...cellsOf(faces), ...keyOf(key)]);
  });
  const lines = [header, ...rows].map((row) => row.map(quoted).join(",") + "\r\n");
  saveFile(`${student || "My"} rolls.csv`, new Blob(["\ufeff", ...lines], { type: "text/csv" }));
}

// A spreadsheet would run a name that starts with = as a formula.
const asText = (text) => (/^(\p{L}|$)/u.test(text) ? text : `'${text}`);

const quoted = (cell) => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);

// Rolls as the CSV file that `rollbook export` writes, so that it imports with no flags.
import { sidesOf } from "./dice.js";
import { saveFile } from "./dom.js";

// `identity` says which recording this is. A phone's rolls have keys too, so that those it never sent can be told apart.
export function saveRolls(dice, student, rolls, identity) {
  const columns = sidesOf(dice).map((_, die) => `Die ${die + 1}`);
  const keyed = identity.startsWith("seat-");
  const header = ["Session", "Session name", "Student", "Dice", "Rolled with", "Order", "Count", "Total", ...columns];
  if (keyed) header.push("Roll key");
  const labels = [identity, `recorded ${dice.notation}`, asText(student), dice.notation, "", "as rolled", 1];
  const keyOf = (key) => (keyed ? [key ? `key-${key}` : ""] : []);
  const rows = rolls.map(({ total, faces, key }) => [...labels, total, ...(faces ?? columns.map(() => "")), ...keyOf(key)]);
  const lines = [header, ...rows].map((row) => row.map(quoted).join(",") + "\r\n");
  saveFile(`${student || "My"} rolls.csv`, new Blob(["\ufeff", ...lines], { type: "text/csv" }));
}

// A spreadsheet would run a name that starts with = as a formula.
const asText = (text) => (/^(\p{L}|$)/u.test(text) ? text : `'${text}`);

const quoted = (cell) => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);

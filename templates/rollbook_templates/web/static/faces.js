// A face as it is printed on the die.
import { isFate } from "./dice.js";
import { capital, shape } from "./dom.js";

const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const FATE_MARKS = ["−", "0", "+"];
const THINGS = { coin: { verb: "toss", things: "coins" }, spinner: { verb: "spin", things: "spinner" } };

export const thingsOf = (part) => THINGS[part.kind] ?? { verb: "roll", things: "dice" };

export const faceName = (die, face) => capital(die.names[face - 1] ?? String(face));

export function asPrinted(die, face) {
  if (isFate(die.faces)) return FATE_MARKS[face + 1];
  if (die.names.length || String(die.faces) !== "1,2,3,4,5,6") return faceName(die, face);
  const pip = (spot) => shape("circle", { cx: 2 + 3 * (spot % 3), cy: 2 + 3 * Math.floor(spot / 3), r: 1.1 });
  return shape("svg", { viewBox: "0 0 10 10", "aria-hidden": true }, ...PIPS[face - 1].map(pip));
}

// Colours a node as a spinner's sector, with whichever of black and white can be read on it.
export function painted(node, colour) {
  if (!colour) return node;
  const [red, green, blue] = [1, 3, 5].map((at) => (parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2);
  Object.assign(node.style, { background: colour, color: 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.2 ? "#000" : "#fff" });
  return node;
}

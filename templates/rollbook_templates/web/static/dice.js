// A trial's arithmetic, from the description that the server gives. The server checks every roll again.
import { last } from "./dom.js";

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const rising = (faces) => [...faces].sort((a, b) => a - b);

// `dice/formula.py` has the same functions.
const FUNCTIONS = {
  SUM: sum,
  PRODUCT: (faces) => faces.reduce((a, b) => a * b, 1),
  HIGHEST: (faces, kept) => sum(rising(faces).slice(-kept)),
  LOWEST: (faces, kept) => sum(rising(faces).slice(0, kept)),
  AT_LEAST: (faces, least) => faces.filter((face) => face >= least).length,
  SHOWING: (faces, shown) => faces.filter((face) => face === shown).length,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  MOD: (a, b) => ((a % b) + b) % b,
  IF_MORE: (a, b, yes, no) => (a > b ? yes : no),
};

export function evaluate(formula, faces) {
  if (!Array.isArray(formula)) return formula;
  const [name, ...given] = formula;
  return name === "FACES" ? faces.slice(...given) : FUNCTIONS[name](...given.map((part) => evaluate(part, faces)));
}

const sidesOf = (dice) => dice.thrown.map((die) => die.faces);

export const rollOfFaces = (dice, faces) => ({ faces, total: evaluate(dice.formula, faces) || 0 });

export const labelOf = (dice, total) => dice.labels?.[total] ?? String(total);

// A wait has no highest outcome, so its `totals` are only the first few.
const gives = (dice, total) => dice.totals.includes(total) || (total > last(dice.totals) && total <= dice.highest);

// The one total that a name, the start of a name, a number or a rounded mean stands for; otherwise null.
function totalNamed(dice, typed) {
  const text = typed.trim().toLowerCase().replace(/\s+/g, " ");
  const theOne = (totals) => (totals.length === 1 ? totals[0] : null);
  if (dice.named) {
    const exact = dice.totals.filter((total) => [dice.keys[total], labelOf(dice, total)].some((name) => name.toLowerCase() === text));
    return theOne(exact.length ? exact : dice.totals.filter((total) => text && dice.keys[total].startsWith(text)));
  }
  const [number, places = ""] = (dice.divisor > 1 ? /^-?\d+(?:[.,](\d*))?$/ : /^-?\d+$/).exec(text) ?? [];
  if (!number) return null;
  const exact = Number(number.replace(",", ".")) * dice.divisor;
  const slack = Math.abs(exact - Math.round(exact)) < 1e-9 ? 1e-9 : dice.divisor / (2 * 10 ** places.length) + 1e-9;
  const total = Math.ceil(exact - slack) || 0;
  return total === (Math.floor(exact + slack) || 0) && gives(dice, total) ? total : null;
}

export const FATE_SIGNS = { "-": -1, 0: 0, "+": 1 };

export const isFate = (faces) => String(faces) === "-1,0,1";

// Reads what `rollbook record` reads: "3 4", "3-4", the total "7", or "3+4=7". Returns null for anything else.
export function parseRoll(dice, typed) {
  const plain = typed.normalize("NFKC").replace(/[−–]/g, "-");
  const sides = sidesOf(dice);
  const alone = (total) => (total === null ? null : { total, faces: null });
  const isMean = dice.divisor > 1 && /^\s*-?\d+[.,]\d+\s*$/.test(plain);
  // With two dice, 3,5 could be the faces or a mean of 3.5.
  if (isMean && sides.length === 2 && plain.includes(",") && totalNamed(dice, plain) !== null) return null;
  if (!sides.length || (isMean && (sides.length > 2 || plain.includes("."))) || (dice.named && /\p{L}/u.test(plain))) return alone(totalNamed(dice, plain));
  if (dice.thrown[0].names.length && (dice.named || !/^\s*\d+\s*$/.test(plain))) return parseTosses(dice, plain);
  const [entry, total, ...more] = plain.split("=").map((part) => part.trim());
  const words = wordsOf(dice, entry.replace(/^[()[\]]+|[()[\]]+$/g, ""));
  if (more.length || !words.every((word) => /^-?\d+$/.test(word))) return null;
  if (words.length === 1 && total === undefined && !dice.total_is_face) return alone(totalNamed(dice, words[0]));
  if (words.length !== sides.length) return null;
  const faces = words.map((word, die) => faceOf(word, sides[die]));
  const roll = faces.every((face, die) => sides[die].includes(face)) ? rollOfFaces(dice, faces) : null;
  const stated = totalNamed(dice, total ?? entry); // without an =, the text must not be another total too
  return roll?.total === stated || (total === undefined && (stated === null || sides.length === 1)) ? roll : null;
}

// "HTTH", for several coins.
function parseTosses(dice, typed) {
  const letters = [...typed.toLowerCase().replace(/[\s,;]/g, "")];
  const faces = letters.map((letter) => dice.thrown[0].names.findIndex((name) => /\p{L}/u.test(letter) && name[0] === letter) + 1);
  return faces.length === dice.thrown.length && faces.every(Boolean) ? rollOfFaces(dice, faces) : null;
}

// A sign that could be read two ways is left in place, and so makes no number.
function wordsOf(dice, text) {
  const sides = sidesOf(dice);
  const signs = text.replace(/[\s,;]/g, "");
  const mayBeSigns = sides.every(isFate) && (sides.length > 1 || dice.total_is_face);
  if (mayBeSigns && signs.length === sides.length && /^[+0-]+$/.test(signs)) return [...signs].map((sign) => `${FATE_SIGNS[sign]}`);
  const hasNegatives = sides.some((faces) => faces[0] < 0);
  const bonus = dice.modifier > 0 ? `+${dice.modifier}` : `${dice.modifier}`;
  // Is 5+1, on 2d6+1, two faces or a sum and the bonus?
  if (!hasNegatives && dice.modifier && signs.endsWith(bonus) && signs !== bonus) return [];
  return (hasNegatives ? text : text.replace(/(\d)\s*-/g, "$1 ")).split(/[\s,;+/]+/).filter(Boolean);
}

// The top face of a real d10 is printed as 0, and that of a d100 as 00.
function faceOf(word, faces) {
  const top = word === "0" ? 10 : word === "00" ? 100 : null;
  return faces.length === top && faces[0] === 1 && last(faces) === top ? top : Number(word);
}

// The predictions on offer. Those that differ in only a word or two become one sentence with a gap, to fit a small screen.
import { element } from "./dom.js";

const FEWEST_IN_GAP = 3;
const SHORT = 3; // characters

const kindOf = ([value]) => value.split(/[:=]/)[0];

function wordsInCommon(lists) {
  const most = Math.min(...lists.map((words) => words.length)) - 1;
  const differs = lists[0].findIndex((word, place) => place >= most || lists.some((words) => words[place] !== word));
  return lists[0].slice(0, differs);
}

function withGap(sentences) {
  const lists = sentences.map((sentence) => sentence.split(" "));
  const before = wordsInCommon(lists);
  const after = wordsInCommon(lists.map((words) => words.slice(before.length).reverse())).reverse();
  const fillers = lists.map((words) => words.slice(before.length, words.length - after.length).join(" "));
  return before.length + after.length > 1 ? { sentence: [...before, "____", ...after].join(" "), fillers } : null;
}

const choice = ([value, sentence], shown = sentence) =>
  element("label", {}, element("input", { type: "radio", name: "claim", value, "aria-label": sentence }), element("span", {}, shown));

export function claimChoices(claims) {
  const alike = claims.filter((claim) => claims.filter((other) => kindOf(other) === kindOf(claim)).length >= FEWEST_IN_GAP);
  const gap = alike.length ? withGap(alike.map(([, sentence]) => sentence)) : null;
  const whole = claims.filter((claim) => !gap || !alike.includes(claim));
  const rows = whole.length ? [element("div", { class: "choices" }, ...whole.map((claim) => choice(claim)))] : [];
  if (!gap) return rows;
  const size = gap.fillers.every((filler) => filler.length <= SHORT) ? "short" : "medium";
  const sentence = element("p", { class: "gap", "aria-hidden": true }, `${whole.length ? "Or: " : ""}${gap.sentence}`);
  return [...rows, sentence, element("div", { class: `choices ${size}` }, ...alike.map((claim, place) => choice(claim, gap.fillers[place])))];
}

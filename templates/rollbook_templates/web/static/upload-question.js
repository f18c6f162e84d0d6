// What an upload's card asks, or says is wrong.
import { element } from "./dom.js";

const MOST_BUTTONS = 7;
const BEST_MATCHES = 3;
const MOST_PROBLEMS = 3;

// The choices come best first. Of a whole class, the first few are buttons and all are in a list.
export function offer(choices, choose) {
  const button = ({ label, options }) => element("button", { type: "button", click: () => choose(options) }, label);
  if (choices.length <= MOST_BUTTONS) return element("p", { class: "buttons" }, ...choices.map(button));
  const options = choices.map(({ label }, index) => element("option", { value: index }, label));
  const list = element("select", { "aria-label": "All the choices" }, element("option", { value: "" }, "All the choices…"), ...options);
  const go = element("button", { type: "button", click: () => (list.value ? choose(choices[list.value].options) : list.focus()) }, "Choose");
  const row = (...controls) => element("p", { class: "buttons" }, ...controls);
  return element("div", {}, row(...choices.slice(0, BEST_MATCHES).map(button)), row(list, go));
}

export const capitalised = (line) => line.replace(/^(cell|sheet|line) /, (word) => word[0].toUpperCase() + word.slice(1));

export function problemList(text) {
  const lines = text.split("\n").map(capitalised);
  const said = (some) => element("p", { class: "error" }, some.join("\n"));
  if (lines.length <= MOST_PROBLEMS + 1) return [said(lines)];
  return [said(lines.slice(0, MOST_PROBLEMS)), element("details", {}, element("summary", {}, "The other problems"), said(lines.slice(MOST_PROBLEMS)))];
}

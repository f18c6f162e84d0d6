// Everyone in the class, with those on the roster who have not joined.
import { element, formatted } from "./dom.js";

const MOST_SHOWN = 120;
const LONGEST = 40; // characters
const LONG_WORD = /[^\s-]{18}(?=[^\s-])/gu; // which may break, so that one name cannot shrink them all

export function namesView(names) {
  // In a crowd, those who need the teacher come first.
  const neediest = [...names].sort((a, b) => a.joined - b.joined || a.progress - b.progress).slice(0, MOST_SHOWN);
  const rows = neediest.sort((a, b) => a.name.localeCompare(b.name)).map(row);
  const list = element("ul", { id: "names", "aria-label": "Each student" }, ...rows);
  list.style.setProperty("--across", rows.length <= 16 ? 2 : rows.length <= 33 ? 3 : rows.length <= 44 ? 4 : 6);
  const more = names.length - rows.length;
  const note = names.length ? (more ? `${formatted(more)} more are further on.` : "") : "Nobody has joined yet.";
  return element("div", { class: "stack" }, list, element("p", { class: "note" }, note));
}

function row({ name, n, joined, done, progress }) {
  const state = joined ? `${formatted(n)}${done ? " ✓" : ""}` : "not in";
  const short = [...name].length > LONGEST ? `${[...name].slice(0, LONGEST - 1).join("")}…` : name;
  const item = element("li", { class: joined ? (done ? "done" : "") : "absent" }, element("bdi", {}, short.replace(LONG_WORD, "$&\u200b")), " ", element("b", {}, state));
  item.style.setProperty("--share", `${100 * progress}%`);
  return item;
}

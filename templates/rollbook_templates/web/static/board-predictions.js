// The class's predictions: first as votes, and then each with theory's verdict and the data's.
import { element, formatted } from "./dom.js";

const MOST_LISTED = 14;
const MOST_SETTLED = 6;

// Where several parts share the board, only the most popular have room.
export function votes(part, isAlone) {
  const popular = [...part.predictions].sort((a, b) => b.students - a.students).slice(0, isAlone ? MOST_LISTED : 4);
  const predictions = part.predictions.filter((each) => popular.includes(each));
  const others = part.predictions.reduce((sum, each) => sum + (popular.includes(each) ? 0 : each.students), 0);
  if (others) predictions.push({ text: "Something else", students: others });
  const most = Math.max(4, ...predictions.map(({ students }) => students));
  const rows = predictions.flatMap(({ text, students }) => {
    const bar = element("span", { class: "vote" }, element("b", {}, formatted(students)));
    bar.style.setProperty("--share", students / most);
    return [element("dt", {}, text), element("dd", {}, bar)];
  });
  return element("dl", { class: "votes" }, ...rows);
}

// The most popular, and whatever theory does not call false, however few chose it.
export function settled(part, summary) {
  const room = Math.max(1, Math.floor(MOST_SETTLED / summary.parts.length));
  const judged = part.predictions.filter((each) => each.theory).sort((a, b) => b.students - a.students);
  const stands = (each) => each.theory.code !== "false";
  const kept = [...judged].sort((a, b) => stands(b) - stands(a)).slice(0, room);
  const others = judged.filter((each) => !kept.includes(each)).reduce((sum, each) => sum + each.students, 0);
  const verdict = (whose, said) => (said ? [element("span", { class: `verdict ${said.code}` }, `${whose}: ${said.text}`), " "] : []);
  const rows = judged
    .filter((each) => kept.includes(each))
    .map(({ text, students, theory, data }) =>
      element(
        "li",
        {},
        element("b", { class: "students" }, formatted(students)),
        element("span", {}, element("span", { class: "claim" }, text), ...verdict("Theory", theory), ...verdict("Our data", data)),
      ),
    );
  if (others) rows.push(element("li", { class: "note" }, element("b", { class: "students" }, formatted(others)), "said something else"));
  return rows.length ? [element("ul", { class: "settled" }, ...rows)] : [];
}

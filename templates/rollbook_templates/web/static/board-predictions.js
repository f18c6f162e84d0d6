// The class's predictions: first as votes, and then each with theory's verdict and the data's.
import { element, formatted } from "./dom.js";

const MOST_LISTED = 14;
const MOST_SETTLED = 6;

const studentsOf = (predictions) => predictions.reduce((sum, each) => sum + each.students, 0);

// Where there is no room for all that are on offer, only the most popular of those chosen are listed.
export function votes(part, isAlone) {
  const room = isAlone ? MOST_LISTED : 4;
  const listed = part.predictions.filter((each) => each.students || part.predictions.length <= room);
  if (!listed.length) return element("p", { class: "note" }, "Nobody has chosen yet.");
  const popular = listed.sort((a, b) => b.students - a.students).slice(0, room);
  const predictions = part.predictions.filter((each) => popular.includes(each));
  const others = studentsOf(part.predictions.filter((each) => !popular.includes(each)));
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
  const isAnswer = (each) => ["true", "tie"].includes(each.theory.code);
  const ranked = [...judged].sort((a, b) => isAnswer(b) - isAnswer(a) || stands(b) - stands(a));
  const others = ranked.length > room + 1 ? ranked.slice(room) : []; // one alone takes no more room than "something else"
  const verdict = (whose, said) => (said ? [element("span", { class: `verdict ${said.code}` }, `${whose}: ${said.text}`), " "] : []);
  const row = ({ text, students, theory, data, kind = "" }) =>
    element(
      "li",
      { class: kind },
      element("b", { class: "students" }, formatted(students)),
      element("span", {}, element("span", { class: "claim" }, text), ...verdict("Theory", theory), ...verdict("Our data", data)),
    );
  const rows = judged.filter((each) => !others.includes(each)).map(row);
  const chosen = others.filter((each) => each.students);
  const theory = chosen.some(stands) ? null : { code: "false", text: "False" };
  if (chosen.length) rows.push(row({ text: "Something else", students: studentsOf(chosen), theory, kind: "others" }));
  return rows.length ? [element("ul", { class: "settled" }, ...rows)] : [];
}

// The lesson's steps, by button, key or clicker. The step is kept in the address, so a reload stays on it.
import { element } from "./dom.js";

const STAGES = {
  join: "Join",
  predict: "Predict",
  roll: "Roll",
  reveal: "Reveal theory",
  why: "Why?",
  compare: "One or many",
  closing: "Closing in",
};
const ORDER = Object.keys(STAGES);
// Clickers send the page keys or the arrows.
const MOVES = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };
const QUIET = 45_000; // with nobody new, after which a class with no roster is taken to be in

export const showsTheory = (stage) => ORDER.indexOf(stage) >= ORDER.indexOf("reveal");

export function createStages(holder, setTheory, onChange) {
  let stage = ORDER.find((name) => `#${name}` === location.hash);
  let revealed = null;
  let switching = 0;
  let queue = Promise.resolve();
  let lastJoin = Date.now();
  let isHeld = false; // the teacher has asked for the join panel

  function set(next) {
    stage = next;
    history.replaceState(null, "", `#${stage}`);
    buttons.forEach((button, place) => button.setAttribute("aria-current", ORDER[place] === stage && "step"));
  }

  // Switches go one at a time, so that quick presses end on the last one.
  function go(next) {
    isHeld = next === "join";
    set(next);
    onChange();
    switching += 1;
    queue = queue.then(async () => {
      if (showsTheory(stage) !== revealed) await setTheory(showsTheory(stage));
      switching -= 1;
      if (!switching && showsTheory(stage) && !revealed) set("roll");
      onChange();
    });
    return queue;
  }

  // Another screen may throw the switch, and the join panel gives way once the class is in.
  function follow(summary, before) {
    const isThrown = summary.revealed !== revealed && !switching;
    revealed = summary.revealed;
    if (summary.joined !== before?.joined) lastJoin = Date.now();
    let next = stage ?? (summary.n || !summary.open ? "roll" : "join");
    if (isThrown && showsTheory(next) !== revealed) next = revealed ? "reveal" : "roll";
    const isFull = summary.has_roster && before && before.joined < summary.joined && summary.joined === summary.students;
    if (next === "join" && !isHeld && (isFull || (summary.n && Date.now() - lastJoin > QUIET))) {
      next = summary.n ? "roll" : "predict";
    }
    if (next !== stage || !before) set(next);
  }

  const buttons = ORDER.map((name, place) =>
    element("button", { click: () => go(name), "aria-keyshortcuts": place + 1, title: `Key: ${place + 1}` }, STAGES[name]),
  );
  holder.append(...buttons);
  addEventListener("keydown", (event) => {
    const isPress = event.key === " " && event.target.closest("button, a");
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || isPress) return;
    const next = ORDER[event.key in MOVES ? ORDER.indexOf(stage) + MOVES[event.key] : Number(event.key) - 1];
    if (!next || !stage) return;
    event.preventDefault();
    go(next);
  });
  // After a click, the space bar should move on, and not press that button again.
  addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());

  const shown = (summary) => (showsTheory(stage) && !summary.revealed ? "roll" : stage);
  return { go, follow, shown };
}

// The count, the latest rolls and the histogram, as both recorders show them.
import { byId, element, formatted, setText } from "./dom.js";
import { createHistogram } from "./histogram.js";

const LATEST_SHOWN = 5;

export function createRecorderView() {
  const drawHistogram = createHistogram(byId("histogram"));
  // `elsewhere` holds the totals and counts of a student's other rolls. If `isRepeat`, these are among them.
  return (dice, planned, rolls, elsewhere = [], isRepeat = false) => {
    const counts = new Map([...dice.totals.map((total) => [total, 0]), ...elsewhere]);
    const own = isRepeat ? [] : rolls;
    const n = elsewhere.reduce((sum, [, count]) => sum + count, own.length);
    setText(byId("count"), formatted(n));
    setText(byId("planned"), `of ${formatted(planned)} rolls${n >= planned ? ". Done!" : ""}`);
    Object.assign(byId("progress"), { max: planned, value: n });
    byId("latest").replaceChildren(...rolls.slice(-LATEST_SHOWN).map(chip));
    for (const { total } of own) if (counts.has(total)) counts.set(total, counts.get(total) + 1);
    drawHistogram(dice.totals, [...counts.values()]);
  };
}

function chip({ total, faces, waiting }) {
  const parts = [element("b", {}, total ?? "?")];
  if (faces?.length > 1 && faces.length <= 3) parts.push(element("small", {}, `(${faces.join(",")})`));
  if (waiting) parts.push(element("span", { class: "unseen" }, "not saved yet"));
  return element("li", { class: waiting ? "waiting" : "saved" }, ...parts);
}

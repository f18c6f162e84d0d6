// A student's own race: a lane for each horse.
import { labelOf } from "./dice.js";
import { element, refill } from "./dom.js";

export function drawTrack(holder, part, { moves, winner, mover }) {
  const lane = (horse) => element("div", { class: "lane" }, element("b", {}, labelOf(part, horse)), element("span", {}, element("i")));
  refill(holder, part.notation, () => part.totals.map(lane));
  holder.style.setProperty("--steps", part.length);
  part.totals.forEach((horse, place) => {
    const node = holder.children[place];
    node.style.setProperty("--moves", moves.get(horse) ?? 0);
    node.dataset.state = horse === winner ? "won" : horse === mover ? "moved" : "";
  });
  const places = [...moves].map(([horse, made]) => `${labelOf(part, horse)}: ${made}`).join(", ");
  holder.setAttribute("aria-label", `Moves of each horse, out of ${part.length}. ${places || "None yet"}.`);
}

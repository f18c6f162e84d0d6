// Virtual dice. The server throws them; the page shows them tumbling until it has said what came up.
import { labelOf } from "./dice.js";
import { byId, capital, element, last, setText } from "./dom.js";
import { asPrinted, painted, thingsOf } from "./faces.js";

const TUMBLE = 600; // milliseconds
const TURN = 90;
const MOST_SHOWN = 10;
const AT_ONCE = 10;

// A virtual throw cannot be undone, so none is made past the plan, the end of a race or a decay's last die.
function throwsSureToCount({ part, race, n, planned }, waiting, goesOn) {
  if (part.shape === "decay") return 1 - waiting;
  if (race) return part.length - (race.winner === null ? Math.max(0, ...race.moves.values()) : 0) - waiting;
  return goesOn ? AT_ONCE : planned - n;
}

export class VirtualDice {
  constructor({ onThrow, onChange }) {
    Object.assign(this, { onThrow, onChange, until: 0, timer: null });
    byId("throw").addEventListener("click", () => this.throw(1));
    byId("throw-ten").addEventListener("click", () => this.throw(this.several));
  }

  throw(times) {
    this.until = Date.now() + (matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : TUMBLE);
    this.onThrow((this.part.step ?? this.part).notation, times);
    setTimeout(this.onChange, 2 * TUMBLE + TURN);
  }

  // The last roll is left in sight for a moment before the finish takes its place.
  isBusy({ rolls }) {
    return rolls.some((roll) => roll.total === undefined) || Date.now() < this.until + TUMBLE;
  }

  draw(progress, isShown, isStopped, goesOn) {
    const { part, rolls, isDone, hasEnded } = progress;
    const waiting = rolls.filter((roll) => roll.total === undefined).length;
    const several = Math.min(AT_ONCE, throwsSureToCount(progress, waiting, goesOn));
    const { verb, things } = thingsOf(part);
    Object.assign(this, { part, several });
    byId("virtual-dice").hidden = !isShown;
    const isSpent = isStopped || hasEnded || (isDone && !goesOn) || several < 1;
    byId("throw").disabled = isSpent;
    byId("throw-ten").disabled = isSpent || several < 2;
    byId("throw-ten").hidden = part.shape === "decay";
    setText(byId("throw"), `${capital(verb)} virtual ${things}`);
    setText(byId("throw-ten"), `${capital(verb)} ${several < 2 ? AT_ONCE : several} times`);
    clearTimeout(this.timer);
    if (isShown) this.tumble(part.step ?? part, last(rolls), waiting > 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  tumble(dice, roll, isWaiting) {
    const isRolling = isWaiting || Date.now() < this.until;
    const anyOf = (list) => list[Math.floor(Math.random() * list.length)];
    const tile = (content, colour) => painted(element("span", { class: "die" }, content), colour);
    const face = (die, shown) => (shown === undefined ? tile("?") : tile(dice.thrown.length > 2 && die.names.length ? asPrinted(die, shown)[0] : asPrinted(die, shown), dice.total_is_face && dice.colours?.[shown]));
    const total = isRolling ? anyOf(dice.totals) : roll?.total;
    const faces = dice.thrown.slice(0, MOST_SHOWN).map((die, place) => face(die, isRolling ? anyOf(die.faces) : roll?.faces?.[place]));
    byId("tumble").replaceChildren(...(faces.length ? faces : [tile(total === undefined ? "?" : labelOf(dice, total))]));
    byId("tumble").className = [isRolling && "rolling", faces.length > 4 && "many"].filter(Boolean).join(" ");
    if (isRolling) this.timer = setTimeout(() => this.tumble(dice, roll, isWaiting), TURN);
  }
}

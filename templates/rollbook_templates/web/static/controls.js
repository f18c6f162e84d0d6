// The ways to enter one trial. Each takes the taps made so far, and says what to ask and what each button does.
// A button gives a `tap` to add, or the finished `roll`.
import { labelOf, rollOfFaces } from "./dice.js";
import { capital, last } from "./dom.js";
import { faceName } from "./faces.js";

const MOST_BUTTONS = 30;

function byFaces(dice, taps) {
  const [die, place, count] = [dice.thrown[taps.length], taps.length + 1, dice.thrown.length];
  const button = (face) => ({
    label: faceName(die, face),
    number: die.names.length ? null : face,
    die,
    face,
    colour: dice.total_is_face && dice.colours?.[face],
    ...(place < count ? { tap: face } : { roll: rollOfFaces(dice, [...taps, face]) }),
  });
  const player = dice.players[taps.length];
  const which = count === 1 ? `Tap the ${dice.word === "mean" ? "face" : dice.word}` : player ? `Tap ${capital(player)}’s ${die.kind}` : `Tap ${die.kind} ${place} of ${count}`;
  const soFar = taps.slice(-2).map((face) => (die.names.length ? faceName(die, face)[0] : face)).join(", ");
  return { dice, buttons: die.faces.map(button), prompt: taps.length ? `${taps.length > 2 ? "…" : "Got"} ${soFar}. ${which}` : which };
}

function byOutcome(dice) {
  const isNumber = !dice.labels;
  const button = (total) => ({ label: labelOf(dice, total), number: isNumber ? total : null, colour: dice.colours?.[total], roll: { total, faces: null } });
  return { dice, buttons: dice.totals.map(button), prompt: `Tap the ${dice.word}` };
}

const byTyping = (dice) => ({ dice, buttons: [] });

function byCounting(dice, taps) {
  const buttons = [
    { id: "miss", label: "Not yet", tap: 1 },
    { id: "hit", label: `Got ${dice.success}`, primary: true, roll: { total: taps.length + 1, faces: null } },
  ];
  return { dice, buttons, prompt: `${capital(dice.attempt)} ${taps.length + 1}: was it ${dice.success}?`, then: `. Tap after each ${dice.attempt}` };
}

function byRemoving(dice, taps, outcomes) {
  const before = last(outcomes) ?? dice.start;
  const left = Math.max(0, taps.reduce((sum, change) => sum + change, before));
  const step = (change) => ({
    label: `${Math.abs(change)} ${change < 0 ? "fewer" : "more"}`,
    text: `${change < 0 ? "−" : "+"}${Math.abs(change)}`,
    tap: change,
    disabled: left + change < 0 || left + change > before,
  });
  const enter = { id: "enter", label: `Record ${left} left`, primary: true, roll: { total: left, faces: null } };
  return { dice, buttons: [...[-10, -5, -1, 1].map(step), enter], columns: 4, prompt: `Throw ${outcomes.length + 1}: ${before - left} removed`, then: "", most: before };
}

const justThe = (dice) => (["sum", "total"].includes(dice.word) ? "Record totals only" : `Record just the ${dice.word}`);

// For each shape: the usual way, then any other and the words that offer it.
const WAYS = {
  throw(dice) {
    if (dice.thrown.length === 1) return [byFaces];
    return dice.thrown[0].names.length ? [byOutcome, byFaces, `Tap each ${dice.thrown[0].kind} instead`] : [byFaces, byOutcome, justThe(dice)];
  },
  wait: (dice) => [byCounting, byTyping, `Type the whole ${dice.word} instead`],
  bet: () => [byOutcome],
  decay: () => [byRemoving],
  race: (dice) => (dice.step ? [(_, taps) => ({ ...byFaces(dice.step, taps), first: dice.step.instruction }), byOutcome, justThe(dice)] : [byOutcome]),
};

export function controlsFor(part, isOtherWay, taps = [], outcomes = []) {
  const [usual, other, offer] = WAYS[part.shape](part);
  const controls = ((isOtherWay && other) || usual)(part, taps, outcomes);
  const isTyped = controls.buttons.length === 0 || controls.buttons.length > MOST_BUTTONS;
  const then = isTyped ? ", then type what you got" : controls.then ?? ", then tap what you got";
  const instruction = `${controls.first ?? part.instruction}${part.shape === "wait" && isTyped ? "" : then}.`;
  return { ...controls, offer, instruction, ...(isTyped ? { buttons: [], prompt: `Type the ${controls.dice.word}` } : {}) };
}

// Leads a student through a lab, in both recorders: each part's start, its rolls, and its finish.
import { byId, capital, element, formatted, last, refill, setText } from "./dom.js";
import { Pad } from "./pad.js";
import { createRecorderView } from "./recorder-view.js";

export class Recorder {
  // `onUndo` is given the roll to take back, and `onChange` must call `draw`.
  constructor({ view, onRoll, onUndo, onChange }) {
    const undo = () => this.shown.rolls.length && onUndo(last(this.shown.rolls));
    const stay = (action) => (...given) => {
      view.set("part", this.shown.part.notation); // so that a part's last roll shows its finish, not the next part
      action(...given);
    };
    Object.assign(this, { view, onChange, stay, showTally: createRecorderView(), screen: null });
    this.pad = new Pad({ view, onRoll: stay(onRoll), onUndo: stay(undo), onChange });
    const setExtra = (isOn) => () => {
      view.setFor("extra", this.shown.part, isOn);
      onChange();
    };
    byId("undo-last").addEventListener("click", stay(undo));
    byId("extra").addEventListener("click", stay(setExtra(true)));
    byId("stop").addEventListener("click", setExtra(false));
    byId("next-part").addEventListener("click", () => this.goTo(this.next));
    byId("stage").addEventListener("click", (event) => this.dropSecondTap(event), true);
    addEventListener("click", ({ target }) => target.closest("#rules summary") || (byId("rules").open = false));
  }

  goTo({ part }) {
    this.view.set("part", part.notation);
    this.onChange();
  }

  // The second tap of a double one would land on whatever the first brought under the thumb, or on a decay's
  // Record, as a throw that removed nothing.
  dropSecondTap(event) {
    const place = [this.screen, this.shown.part.notation].join();
    const isRecord = event.target.id === "enter" && this.tapped === event.target;
    this.tapped = event.target;
    if (event.detail > 1 && (isRecord || (place !== this.tappedAt && this.tappedAt))) {
      event.preventDefault();
      event.stopPropagation();
    } else this.tappedAt = place;
  }

  current(parts) {
    return parts.find(({ part }) => part.notation === this.view.get("part")) ?? parts.find((each) => !each.isDone) ?? last(parts);
  }

  // `parts` holds the progress of each. Returns the screen that is shown.
  draw(lab, parts, { atStart = false, isVirtual = false, isStopped = false, isOver = false, isBusy = false } = {}) {
    const shown = (this.shown = this.current(parts));
    const goesOn = shown.isDone && !shown.hasEnded && Boolean(this.view.getFor("extra", shown.part));
    const screen = isOver || (shown.isDone && !goesOn && !isBusy) ? "finish" : atStart ? "start" : "rolling";
    const hasMoved = this.screen !== null && screen !== this.screen;
    byId("stage").dataset.screen = this.screen = screen;
    this.next = isOver ? undefined : parts.find((each) => !each.isDone);
    byId("tally").hidden = screen === "start";
    byId("finish").hidden = screen !== "finish";
    byId("going-on").hidden = screen !== "rolling" || !goesOn;
    for (const id of ["real-dice", "typed-below"]) Object.assign(byId(id), { hidden: screen !== "rolling" || isVirtual, disabled: isStopped });
    this.drawRules(lab, shown.part);
    this.drawParts(parts);
    this.drawFinish(parts, isStopped, isVirtual);
    this.pad.draw(shown);
    this.showTally(shown, Boolean(shown.race) && (isVirtual || !this.view.getFor("otherWay", shown.part)));
    if (hasMoved) scrollTo(0, 0);
    if (hasMoved && screen === "finish") byId("finish-title").focus({ preventScroll: true });
    return screen;
  }

  drawRules(lab, part) {
    setText(byId("rules-title"), lab.question || lab.title);
    const rules = lab.rules.length ? lab.rules : [`${part.instruction}.`, `The ${part.word} is ${part.scoring}.`];
    refill(byId("rules-list"), rules, () => rules.map((rule) => element("li", {}, rule)));
  }

  drawParts(parts) {
    const tab = (each, place) => {
      const isShown = each === this.shown;
      const text = `${each.isDone ? "✓ " : ""}${isShown ? each.part.title : `Part ${place + 1}`}`;
      const label = `Part ${place + 1}: ${each.part.title}${each.isDone ? ", done" : ""}`;
      return element("button", { type: "button", "aria-label": label, "aria-current": isShown, click: () => this.goTo(each) }, text);
    };
    byId("parts").hidden = parts.length === 1;
    refill(byId("parts"), parts.map((each) => [each.part.notation, each.isDone, each === this.shown]), () => parts.map(tab));
  }

  drawFinish(parts, isStopped, isVirtual) {
    const { part, rolls, n, isDone, hasEnded } = this.shown;
    const made = `You made ${formatted(n)} ${n === 1 ? part.trial : part.trials}`;
    setText(byId("finish-title"), this.next ? `Part ${parts.indexOf(this.shown) + 1} of ${parts.length} is done` : isDone ? "All done!" : made);
    byId("next-part").hidden = !this.next;
    setText(byId("next-part"), `Next: ${capital(this.next?.part.title ?? "")}`);
    byId("undo-last").hidden = isStopped || isVirtual || rolls.length === 0;
    byId("extra").hidden = isStopped || hasEnded;
    setText(byId("extra"), `Add extra ${part.trials}`);
  }
}

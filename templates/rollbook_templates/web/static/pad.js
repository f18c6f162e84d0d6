// The buttons, their keys, and the box for typing a result. What is half entered is kept in `view`, through a reload.
import { controlsFor } from "./controls.js";
import { FATE_SIGNS, labelOf, parseRoll } from "./dice.js";
import { byId, element, refill, setText } from "./dom.js";
import { asPrinted, painted } from "./faces.js";

export class Pad {
  constructor({ view, onRoll, onUndo, onChange }) {
    Object.assign(this, { view, onRoll, onUndo, onChange, controls: null, hasTyped: false });
    byId("undo").addEventListener("click", () => this.undo());
    byId("totals-only").addEventListener("change", ({ target }) => {
      view.setFor("otherWay", this.part, target.checked);
      this.setTaps([]);
    });
    byId("typed-form").addEventListener("submit", (event) => this.submitTyped(event));
    byId("typed").addEventListener("input", () => (this.hasTyped = true));
    document.addEventListener("keydown", (event) => this.keyPressed(event));
  }

  get taps() {
    return this.view.getFor("taps", this.part) ?? [];
  }

  setTaps(taps) {
    this.view.setFor("taps", this.part, taps);
    this.onChange();
  }

  press({ tap, roll }) {
    navigator.vibrate?.(10);
    if (roll) this.finish(roll);
    else this.setTaps([...this.taps, tap]);
  }

  finish(roll) {
    const { dice } = this.controls;
    this.view.setFor("taps", this.part, []);
    setText(byId("typed-error"), "");
    this.onRoll({ ...roll, dice: dice.notation }, labelOf(dice, roll.total));
  }

  undo() {
    if (this.taps.length) this.setTaps(this.taps.slice(0, -1));
    else this.onUndo();
  }

  draw({ part, outcomes }) {
    if (part.notation !== this.part?.notation) setText(byId("typed-error"), "");
    this.part = part;
    const isOtherWay = (byId("totals-only").checked = Boolean(this.view.getFor("otherWay", part)));
    const { dice, buttons, columns, prompt, instruction, offer } = (this.controls = controlsFor(part, isOtherWay, this.taps, outcomes));
    refill(byId("pad"), [part.notation, buttons.map(({ id, label }) => id ?? label)], () => buttons.map((each, place) => this.button(each, place)));
    buttons.forEach(({ id, label, disabled }, place) => {
      const button = byId("pad").children[place];
      button.disabled = Boolean(disabled);
      if (id) setText(button, label);
    });
    byId("pad").dataset.columns = columns ?? columnsFor(buttons);
    byId("pad").classList.toggle("many", buttons.length > 6);
    setText(byId("instruction"), instruction);
    setText(byId("prompt"), prompt);
    byId("prompt").classList.toggle("midway", this.taps.length > 0);
    byId("totals-choice").hidden = !offer;
    setText(byId("other-way"), offer ?? "");
    setText(byId("typed-label"), buttons.length ? `Or type ${dice.thrown.length ? "a " + dice.trial : "the " + dice.word}` : `The ${dice.word}`);
    const needsText = dice.named || dice.totals[0] < 0 || (buttons.length && dice.thrown.length > 1);
    byId("typed").setAttribute("inputmode", needsText ? "text" : dice.divisor > 1 ? "decimal" : "numeric");
    const home = byId(buttons.length ? "typed-below" : "typed-in-sight");
    if (byId("typed-form").parentNode !== home) home.prepend(byId("typed-form"));
  }

  button({ id, label, text, die, face, colour, primary }, place) {
    const kind = ["die", /\p{L}/u.test(label) && !text && "word", primary && "primary"].filter(Boolean).join(" ");
    const attributes = { type: "button", class: kind, ...(id ? { id } : { "aria-label": label }), click: () => this.press(this.controls.buttons[place]) };
    return painted(element("button", attributes, die ? asPrinted(die, face) : text ?? label), colour);
  }

  submitTyped(event) {
    event.preventDefault();
    const { dice, most = Infinity } = this.controls;
    const roll = parseRoll(dice, byId("typed").value);
    const fault = !roll ? howToType(this.controls) : roll.total > most ? `Only ${most} were left before this throw. Count again.` : "";
    setText(byId("typed-error"), fault);
    if (fault) {
      byId("typed").select();
      return byId("typed-form").scrollIntoView({ block: "nearest" });
    }
    byId("typed").value = "";
    this.hasTyped = false;
    this.finish(roll);
  }

  keyPressed(event) {
    const fields = byId("real-dice");
    // In the box, Backspace undoes only straight after a roll: one press too many, to clear a slip, must cost no roll.
    const undoesFromBox = event.target === byId("typed") && event.key === "Backspace" && !this.hasTyped;
    const typing = event.target.matches("input:not([type=checkbox]), select, textarea") && !undoesFromBox;
    if (!this.controls || fields.disabled || fields.hidden || typing) return;
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const { buttons } = this.controls;
    const isDigit = /^\d$/.test(event.key);
    const takesDigits = buttons.length > 0 && buttons.every(({ number }) => Number.isInteger(number) && number >= -1 && number <= 9);
    const number = isDigit ? Number(event.key) : buttons[0]?.number < 0 ? FATE_SIGNS[event.key] : undefined;
    const isMeant = (button) => (takesDigits ? button.number === number : /^\p{L}$/u.test(event.key) && button.label[0].toLowerCase() === event.key.toLowerCase());
    const meant = buttons.filter(isMeant);
    if (event.key === "Backspace") {
      event.preventDefault();
      this.undo();
    } else if (meant.length === 1) {
      this.press(meant[0]);
    } else if (!takesDigits && (isDigit || event.key === "-")) {
      byId("typed").focus(); // the 1 may be the start of 12, so this key and the next go to the box
    }
  }
}

function columnsFor(buttons) {
  if (buttons.length > 6) return buttons.some(({ label }) => label.length > 4) ? 4 : buttons.length === 20 || buttons.length === 10 ? 5 : buttons.length > 9 ? 6 : 4;
  return buttons.length === 2 || buttons.length === 4 ? 2 : 3;
}

function howToType({ dice, buttons }) {
  const faces = buttons.length && dice.thrown.length > 1 && !dice.thrown[0].names.length ? "each face with a space between, or " : "";
  return `That is not a possible ${dice.word}. Type ${faces}the ${dice.word}: ${dice.possible}.`;
}

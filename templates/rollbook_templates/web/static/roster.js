// Shows each student on a class's form as it will be saved. The ticked ones are what the form sends.
import { counted, element, setText } from "./dom.js";
import { ask } from "./server.js";
import { headers } from "./teacher-server.js";

const TYPING_PAUSE = 250;

class RosterPreview {
  constructor(area) {
    this.area = area;
    this.form = area.closest("form");
    [this.said, this.list] = [".roster-said", ".roster-list"].map((part) => area.querySelector(part));
    Object.assign(this, { chosen: {}, changedTicks: new Map(), asked: 0, shown: 0 });
    area.addEventListener("input", ({ target }) => this.changed(target));
    // Before the form's own listener, which would send it.
    this.form.addEventListener("submit", (event) => this.holdUntilShown(event), { capture: true });
    if (this.form.elements.names.value) this.changed(this.form.elements.names); // put back by the browser
  }

  changed(field) {
    if (field.name === "students") {
      this.changedTicks.set(field.value, field.checked);
      return this.count();
    }
    if (field.dataset.choice) this.chosen[field.dataset.choice] = field.checked;
    if (field.name === "roster") this.form.elements.roster_encoding.value = "";
    if (field.name === "roster" || !field.value) this.chosen = {};
    this.asked++;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.refresh(), field.name === "names" ? TYPING_PAUSE : 0);
  }

  // A list with nothing in doubt goes on at once. Any other must be seen first.
  async holdUntilShown(event) {
    if (this.shown === this.asked) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    clearTimeout(this.timer);
    if (this.holding) return;
    this.holding = true;
    const isPlain = await this.refresh();
    this.holding = false;
    if (isPlain) return this.form.querySelector("button:not([type=button])").click();
    this.area.closest("details")?.setAttribute("open", "");
    this.said.scrollIntoView({ block: "center" });
  }

  async refresh() {
    const { asked } = this;
    const body = new FormData();
    const all = new FormData(this.form);
    for (const name of ["names", "roster", "roster_encoding"]) body.set(name, all.get(name));
    for (const [name, value] of Object.entries(this.chosen)) body.set(name, value);
    const found = await ask("/teacher/roster", { headers, body }).catch((error) => ({ error }));
    if (asked !== this.asked) return false;
    this.show(found);
    if (found.error) return false;
    this.shown = asked;
    const guessed = found.commas_separate !== null || found.surname_first !== null || found.doubts.length > 0 || found.encoding_doubts;
    return !guessed && !found.lines.some((line) => line.left_out_as);
  }

  show({ lines = [], doubts = [], error, ...choices }) {
    for (const box of this.area.querySelectorAll("[data-choice]")) {
      const choice = choices[box.dataset.choice] ?? null;
      box.parentElement.hidden = choice === null;
      box.checked = Boolean(choice);
    }
    const alphabet = this.form.elements.roster_encoding;
    alphabet.parentElement.hidden = !alphabet.value && !choices.encoding_doubts;
    const none = lines.length ? element("input", { type: "hidden", name: "students", value: "" }) : "";
    this.list.replaceChildren(none, ...lines.map((line) => this.row(line)));
    this.list.hidden = lines.length === 0;
    this.doubts = doubts;
    this.said.classList.toggle("error", Boolean(error));
    if (error) setText(this.said, error.message);
    else this.count();
  }

  row({ entry: { name, school_id: id }, left_out_as: why }) {
    const value = JSON.stringify({ name, school_id: id ?? "" });
    const box = element("input", { type: "checkbox", name: "students", value });
    box.checked = this.changedTicks.get(value) ?? !why;
    const aside = [id && `id ${id}`, why && `looks like ${why}`].filter(Boolean).join(", ");
    return element("label", { class: "tick" }, box, element("span", {}, `${name} `, element("span", { class: "hint" }, aside)));
  }

  count() {
    const [all, ticked] = ["[type=checkbox]", ":checked"].map((which) => this.list.querySelectorAll(which).length);
    const leftOut = all > ticked ? `, and ${counted(all - ticked, "line")} left out` : "";
    setText(this.said, all ? [`${counted(ticked, "student")}${leftOut}. Check the ticks before you save.`, ...this.doubts].join(" ") : "");
  }
}

for (const area of document.querySelectorAll(".roster")) new RosterPreview(area);

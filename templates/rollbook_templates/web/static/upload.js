// One file's card. The file stays in the browser, and goes again with each answer to a question.
import { element } from "./dom.js";
import { decoded, noteList } from "./outcome.js";
import { showSheets } from "./sheet.js";
import { encoded } from "./shelf.js";
import { Card } from "./upload-card.js";
import { capitalised, offer, problemList } from "./upload-question.js";

export { Pile } from "./upload-pile.js";

const LISTS = ["match", "mend"]; // a later answer joins the earlier ones; any other replaces them
const ABOUT_EARLIER_ROLLS = ["replace", "new"];
let made = 0;

export class Upload extends Card {
  // `answers` are the options chosen so far. Those that have a field show in it, where they can be changed.
  constructor(desk, { file, several, source = "", author = "", answers = {}, id, base64 }) {
    super(desk, source || file.name, several);
    Object.assign(this, { file, source, author, answers, base64, sessionIds: [] });
    desk.uploads.push(this);
    this.id = id ?? `${Date.now()}-${String(made++).padStart(5, "0")}`;
    this.form = this.part("form");
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      const typed = [...this.form.elements].filter(({ name }) => name);
      const values = typed.map((field) => [field.name, field.type === "checkbox" ? field.checked : field.value]);
      this.readAnew({ match: null, ...Object.fromEntries(values) });
    });
    this.part(".cells").addEventListener("toggle", () => this.drawSheets());
  }

  send() {
    if (this.isWaiting) return;
    const { address, fields = {}, onStored } = this.desk.destination;
    for (const field of this.form.elements) {
      if (field.type === "checkbox") field.checked = Boolean(this.answers[field.name]);
      else if (field.name) field.value = this.answers[field.name] ?? "";
    }
    const kept = this.keep();
    this.queue(async () => {
      await kept;
      const body = new FormData();
      const { file, several, source, author } = this;
      this.sent = { file, several, source, author, ...fields, ...this.pageChoices, ...this.answers };
      for (const [name, values] of Object.entries(this.sent)) {
        for (const value of [values].flat()) body.append(name, value);
      }
      this.show(await this.post(address, body));
      if (this.card.dataset.state === "stored") onStored?.();
    });
  }

  // What is chosen on the page, outside this card.
  get pageChoices() {
    return this.desk.destination.choices?.(this) ?? {};
  }

  followChoices() {
    const differs = ([name, value]) => !(name in this.answers) && value !== this.sent?.[name];
    if (this.card.isConnected && Object.entries(this.pageChoices).some(differs)) this.readAnew({});
  }

  async keep() {
    if (this.base64 === undefined) this.base64 = await encoded(this.file);
    // A copy can still be sent after the file on disk has changed or gone.
    if (this.base64 !== null) this.file = new File([decoded(this.base64)], this.file.name);
    this.shelve();
  }

  shelve() {
    const { id, file, base64, several, source, author, answers } = this;
    return this.card.toggleAttribute("data-kept", this.desk.shelf.put({ id, file, base64, several, source, author, answers }));
  }

  settled() {
    const isStored = this.card.dataset.state === "stored";
    if (isStored) this.desk.shelf.remove(this.id);
    this.part(".unkept").hidden = isStored || !this.reached || this.shelve();
  }

  choose(options) {
    for (const [name, value] of Object.entries(options)) {
      if (!value) delete this.answers[name];
      else this.answers[name] = LISTS.includes(name) ? [this.answers[name] ?? [], value].flat() : value;
    }
    this.send();
  }

  // Leave to replace earlier rolls was given for one reading, and does not pass to the next.
  readAnew(options) {
    for (const name of ABOUT_EARLIER_ROLLS) delete this.answers[name];
    this.choose(options);
  }

  restart() {
    this.answers = {};
    this.send();
  }

  dismiss() {
    this.desk.shelf.remove(this.id);
    super.dismiss();
  }

  show({ sessions, notes, question, choices = [], problem, may_pass: mayPass, sheets = [], legend }) {
    this.reached = true;
    const unnamed = (text) => text.replaceAll(`${this.source || this.file.name}: `, "").replaceAll(`${this.source || this.file.name}, `, ""); // the card's heading names it
    if (sessions) {
      this.setState("stored");
      this.sessionIds = sessions.map(({ id }) => id);
      this.part("[data-do=dismiss]").textContent = "Keep it as it was stored"; // if reading it again brings a doubt
      this.outcome.replaceChildren(...sessions.map((session) => this.describe(session)), noteList(notes.map(unnamed).map(capitalised)), this.reportLink());
    } else {
      this.setState(question ? "question" : "problem", "dismiss", mayPass && "retry", Object.keys(this.answers).length && "restart");
      const said = question ? [element("p", {}, capitalised(unnamed(question)))] : problemList(unnamed(problem));
      this.outcome.replaceChildren(...said, offer(choices, (options) => this.choose(options)));
    }
    if (!sessions || notes.length) this.raise();
    const asksWho = choices.length > 0 && choices.every(({ options }) => "match" in options);
    const cells = this.part(".cells");
    this.undrawn = { sheets, legend };
    cells.hidden = sheets.length === 0;
    cells.open = !this.several || (!sessions && !asksWho) || cells.open;
    this.drawSheets();
  }

  // Only when they can be seen: thirty sheets at once would be slow.
  drawSheets() {
    const cells = this.part(".cells");
    if (!cells.open || !this.undrawn?.sheets.length) return;
    showSheets(cells.lastElementChild, this.undrawn, {
      mended: this.answers.mend ?? [],
      onMend: (mend) => this.readAnew({ mend }),
      onSelect: (chosen) => this.readAnew({ layout: null, order: null, keep: null, leave_out: null, ...chosen }),
    });
    this.undrawn = null;
  }

  reportLink() {
    const address = this.desk.destination.reportAddress?.(this.sessionIds, this.sent.lab ?? "");
    return address ? element("p", { class: "buttons" }, element("a", { class: "button primary", href: address, target: this.several ? "_blank" : "_self" }, "See the report")) : "";
  }

  describe({ id, outcome, reading }) {
    const address = this.desk.destination.sessionAddress?.(id);
    const link = address ? element("a", { href: address, target: this.several ? "_blank" : "_self" }, "Open") : "";
    return element("p", {}, element("b", {}, outcome), ` ${reading} `, link);
  }
}

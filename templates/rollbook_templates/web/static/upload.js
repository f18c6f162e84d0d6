// One file's card. The file stays in the browser, and goes again with each answer to a question.
import { counted, element } from "./dom.js";
import { decoded, noteList, showError, showProgress } from "./outcome.js";
import { runJob } from "./server.js";
import { showSheets } from "./sheet.js";
import { encoded } from "./shelf.js";

const MOST_BUTTONS = 7;
const BEST_MATCHES = 3;
const MOST_PROBLEMS = 3;
const LISTS = ["match", "mend"]; // a later answer joins the earlier ones; any other replaces them
const ABOUT_EARLIER_ROLLS = ["replace", "new"];
let made = 0;

class Card {
  constructor(desk, title, several) {
    Object.assign(this, { desk, several });
    this.card = desk.area.querySelector("template").content.firstElementChild.cloneNode(true);
    this.outcome = this.part(".outcome");
    this.part("h3").textContent = title;
    this.card.addEventListener("click", ({ target }) => target.dataset.do && this[target.dataset.do]());
    desk.area.querySelector(".upload-list").append(this.card);
  }

  part(selector) {
    return this.card.querySelector(selector);
  }

  get isWaiting() {
    return this.card.dataset.state === "waiting";
  }

  setState(state, ...actions) {
    this.card.dataset.state = state;
    for (const button of this.card.querySelectorAll("[data-do]")) button.hidden = !actions.includes(button.dataset.do);
    this.part(".cells").inert = this.part(".again").inert = this.isWaiting;
  }

  // Runs `work` when the cards before it are done. A failure is shown, and can be tried again.
  queue(work) {
    const hadFocus = this.card.contains(document.activeElement);
    this.setState("waiting");
    this.outcome.replaceChildren(element("p", {}, "Waiting…")); // a pile of moving bars would keep a laptop busy
    this.desk.inTurn(async () => {
      showProgress(this.outcome, "Reading");
      try {
        await work();
      } catch (error) {
        this.setState("problem", "dismiss", error.isFinal ? "" : "retry");
        showError(this.outcome, error);
        this.raise();
      }
      this.settled?.();
      if (hadFocus && document.activeElement === document.body) {
        this.outcome.tabIndex = -1;
        this.outcome.focus();
      }
    });
  }

  post(address, body) {
    const { largest } = this.desk.area.querySelector(".uploads").dataset;
    // The server would take the whole file before refusing it.
    if (body.get("file")?.size > largest) {
      throw Object.assign(new Error(`This file is too large. The limit is ${largest / 1e6} MB.`), { isFinal: true });
    }
    return runJob(address, { headers: this.desk.destination.headers, body }, (text) => showProgress(this.outcome, text));
  }

  // In a pile, the files that need a look go above the rest.
  raise() {
    const top = this.desk.area.querySelector(".to-settle");
    if (this.several && this.card.parentElement !== top) top.append(this.card);
  }

  retry() {
    this.send();
  }

  dismiss() {
    this.card.remove();
    this.desk.summarise();
  }
}

// A zip or a folder. The server says which of its files count, and whose their paths say they are.
export class Pile extends Card {
  constructor(desk, title, { zip, folder }) {
    super(desk, title, true);
    Object.assign(this, { title, zip, folder });
    this.part(".again").hidden = true;
  }

  send() {
    this.queue(async () => {
      const body = new FormData();
      const inside = this.folder ? await filesIn(this.folder) : [];
      if (this.zip) body.set("file", this.zip);
      body.set("title", this.title);
      body.set("paths", inside.map(({ fullPath }) => fullPath.slice(this.folder.fullPath.length).replaceAll("\n", " ")).join("\n"));
      const { files, notes } = await this.post("/teacher/pile", body);
      const contents = await Promise.all(
        files.map(({ source, base64, at }) =>
          this.zip ? new File([decoded(base64)], source.split("/").pop()) : new Promise((...ends) => inside[at].file(...ends)).catch(() => null),
        ),
      );
      const unread = files.filter((_, index) => !contents[index]).map(({ source }) => `${source} cannot be opened. If its path is long, shorten it.`);
      this.setState("unpacked");
      this.outcome.replaceChildren(element("p", {}, `Holds ${counted(files.length, "spreadsheet")}.`), noteList([...notes, ...unread]));
      if (notes.length || unread.length) this.raise();
      files.forEach(({ source, author }, index) => {
        if (contents[index]) new Upload(this.desk, { file: contents[index], several: true, source, author }).send();
      });
    });
  }
}

async function filesIn(folder) {
  const reader = folder.createReader();
  const found = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const entry of some) found.push(...(entry.isDirectory ? await filesIn(entry) : [entry]));
  }
  return found;
}

export class Upload extends Card {
  // `answers` are the options chosen so far. Those that have a field show in it, where they can be changed.
  constructor(desk, { file, several, source = "", author = "", answers = {}, id, base64 }) {
    super(desk, source || file.name, several);
    Object.assign(this, { file, source, author, answers, base64 });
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
      for (const [name, values] of Object.entries({ file, several, source, author, ...fields, ...this.answers })) {
        for (const value of [values].flat()) body.append(name, value);
      }
      this.show(await this.post(address, body));
      if (this.card.dataset.state === "stored") onStored?.();
    });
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
      this.part("[data-do=dismiss]").textContent = "Keep it as it was stored"; // if reading it again brings a doubt
      this.outcome.replaceChildren(...sessions.map((session) => this.describe(session)), noteList(notes.map(unnamed).map(capitalised)));
    } else {
      this.setState(question ? "question" : "problem", "dismiss", mayPass && "retry", Object.keys(this.answers).length && "restart");
      const said = question ? [element("p", {}, capitalised(unnamed(question)))] : problemList(unnamed(problem));
      this.outcome.replaceChildren(...said, this.offer(choices));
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

  // The choices come best first. Of a whole class, the first few are buttons and all are in a list.
  offer(choices) {
    const button = ({ label, options }) => element("button", { type: "button", click: () => this.choose(options) }, label);
    if (choices.length <= MOST_BUTTONS) return element("p", { class: "buttons" }, ...choices.map(button));
    const options = choices.map(({ label }, index) => element("option", { value: index }, label));
    const list = element("select", { "aria-label": "All the choices" }, element("option", { value: "" }, "All the choices…"), ...options);
    const go = element("button", { type: "button", click: () => (list.value ? this.choose(choices[list.value].options) : list.focus()) }, "Choose");
    const row = (...controls) => element("p", { class: "buttons" }, ...controls);
    return element("div", {}, row(...choices.slice(0, BEST_MATCHES).map(button)), row(list, go));
  }

  describe({ id, outcome, reading }) {
    const address = this.desk.destination.sessionAddress?.(id);
    const link = address ? element("a", { href: address, target: this.several ? "_blank" : "_self" }, "Open") : "";
    return element("p", {}, element("b", {}, outcome), ` ${reading} `, link);
  }
}

const capitalised = (line) => line.replace(/^(cell|sheet|line) /, (word) => word[0].toUpperCase() + word.slice(1));

function problemList(text) {
  const lines = text.split("\n").map(capitalised);
  const said = (some) => element("p", { class: "error" }, some.join("\n"));
  if (lines.length <= MOST_PROBLEMS + 1) return [said(lines)];
  return [said(lines.slice(0, MOST_PROBLEMS)), element("details", {}, element("summary", {}, "The other problems"), said(lines.slice(MOST_PROBLEMS)))];
}

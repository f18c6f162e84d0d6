// A card in the list of uploads, which waits its turn and shows what became of its file.
import { element } from "./dom.js";
import { showError, showProgress } from "./outcome.js";
import { runJob } from "./server.js";

export class Card {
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

// The pages for marks: adding worksheets, and marking one question across the class.
import { byId, last, setText } from "./dom.js";
import { createQueue } from "./mark-queue.js";
import { showOutcome, showProgress, whenSubmitted } from "./outcome.js";
import { runJob } from "./server.js";
import { storage } from "./storage.js";
import { headers } from "./teacher-server.js";

const address = document.querySelector("[data-marks]").dataset.marks;
const cards = [...document.querySelectorAll(".answers li")];
const buttonsOf = (card) => [...card.querySelectorAll("button")];
const cardOf = ({ script, question }) => cards.find(({ dataset }) => dataset.script === script && dataset.question === question);
const markOf = (card) => card.querySelector("[aria-pressed=true]")?.value ?? null;
let anyRefused = false;

const queue = createQueue(address, {
  onChange(waiting, error) {
    if (!anyRefused) setText(byId("refused"), error ? `Your latest marks are waiting on this device. ${error.message}` : "");
    if (!byId("saved")) return;
    setText(byId("saved"), error || anyRefused ? "Not all saved" : waiting ? "Saving" : "All saved");
    byId("saved").classList.toggle("waiting", Boolean(waiting) || anyRefused);
  },
  onRefused(change, error) {
    anyRefused = true;
    const card = cardOf(change);
    setText(byId("refused"), `A mark${card ? ` for ${card.querySelector("h2").textContent}` : ""} was not saved. ${error.message}`);
    if (card) show(card, { given: null });
  },
});

function show(card, change) {
  if ("given" in change) buttonsOf(card).forEach((button) => button.setAttribute("aria-pressed", Number(button.value) === change.given));
  if ("comment" in change) card.querySelector("input").value = change.comment;
  showWhatIsLeft();
}

function showWhatIsLeft() {
  cards.forEach((card) => card.classList.toggle("waiting", "needsMark" in card.dataset && markOf(card) === null));
  const left = document.querySelectorAll(".answers .waiting").length;
  setText(byId("left"), left ? `${left} left to mark` : "Nothing left to mark");
}

const save = (card, change) => queue.add({ script: card.dataset.script, question: card.dataset.question, ...change });

function give(card, given) {
  show(card, { given });
  save(card, { given });
}

function goTo(node) {
  node.focus({ preventScroll: true });
  node.scrollIntoView({ block: node.offsetHeight > innerHeight / 2 ? "start" : "center" });
}

// While working through what is left, pass over what has a mark, or the next key would change it.
function moveOn(card, toWaiting = false) {
  goTo(cards.slice(cards.indexOf(card) + 1).find((next) => !toWaiting || next.matches(".waiting")) ?? byId("onward"));
}

// Returns false for a key that is not ours.
function press(card, { key, target, repeat, isComposing }) {
  if (target.matches("input")) {
    if (isComposing || !["Enter", "Escape"].includes(key)) return false;
    return key === "Enter" && !card.matches(".waiting") ? moveOn(card, true) : goTo(card);
  }
  if (key === "ArrowDown") return moveOn(card);
  if (key === "ArrowUp") return goTo(card.previousElementSibling ?? card);
  if (key.toLowerCase() === "c") return card.querySelector("input").focus();
  if (key === "Delete" || key === "Backspace") return give(card, null);
  if (!buttonsOf(card).some((button) => button.value === key)) return false;
  if (repeat) return; // a key held down would mark the whole class
  const wasWaiting = card.matches(".waiting");
  give(card, Number(key));
  moveOn(card, wasWaiting);
}

function startMarking() {
  for (const card of cards) {
    card.addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey || event.altKey) && press(card, event) !== false) event.preventDefault();
    });
    card.querySelector("input").addEventListener("input", ({ target }) => save(card, { comment: target.value }));
    for (const button of buttonsOf(card)) {
      button.addEventListener("click", ({ detail: clicks }) => {
        if (clicks < 2) give(card, markOf(card) === button.value ? null : Number(button.value));
      });
    }
  }
  byId("onward").addEventListener("keydown", (event) => {
    if (event.key !== "ArrowUp") return;
    event.preventDefault();
    goTo(last(cards));
  });
  queue.unsent().forEach((change) => cardOf(change) && show(cardOf(change), change));
  showWhatIsLeft();
  history.scrollRestoration = "manual";
  goTo(document.querySelector(".answers .waiting") ?? cards[0]);
  queue.flush();
}

function startOverview() {
  const form = byId("check");
  const outcomeName = `checked:${address}`; // carried over the reload that shows the new marks
  whenSubmitted(form, async (holder, body) => {
    showProgress(holder, "Starting");
    const outcome = await runJob(`${address}/check`, { headers, body }, (text) => showProgress(holder, text));
    storage.set(outcomeName, outcome);
    if (storage.isFailing) showOutcome(holder, { ...outcome, message: `${outcome.message} Reload to see them.` });
    else location.reload();
  });
  if (storage.get(outcomeName)) showOutcome(form.querySelector(".outcome"), storage.get(outcomeName));
  storage.remove(outcomeName);
  if (queue.unsent().length) queue.flush().then(() => anyRefused || location.reload());
}

if (cards.length) startMarking();
else startOverview();

addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("beforeunload", (event) => storage.isFailing && queue.unsent().length && event.preventDefault());

// Keeps part of a page up to date, without moving the reader's place in it.
import { byId, pause } from "./dom.js";
import { ask } from "./server.js";
import { handleForms } from "./teacher-forms.js";

const EVERY = 2000;
const shown = new WeakMap();

export async function keepRefreshing(holder) {
  for (;;) {
    await pause(EVERY);
    const isChoosing = holder.querySelector("select:focus"); // its open list would close
    if (!document.hidden && !isChoosing) await refresh(holder);
  }
}

export async function refresh(holder) {
  const askedAt = performance.now();
  const html = await ask(holder.dataset.refresh, { asText: true }).catch((error) => error);
  byId("stale")?.toggleAttribute("hidden", html.status !== 0);
  if (html instanceof Error) return;
  if (html !== shown.get(holder)) {
    const fresh = document.createElement("template");
    fresh.innerHTML = html; // escaped by the server's templates
    for (const part of fresh.content.querySelectorAll("template[data-for]")) {
      replace(byId(part.dataset.for), part.content);
      part.remove();
    }
    replace(holder, fresh.content);
    shown.set(holder, html);
  }
  holder.dispatchEvent(new CustomEvent("refreshed", { bubbles: true, detail: { askedAt } }));
}

// Only if it differs: a key or a click that is on its way to a control is lost if the control is replaced.
function replace(holder, fresh) {
  const words = (node) => node.textContent.replace(/\s+/g, " ").trim();
  const marks = (node) => [...node.querySelectorAll("[data-state-of]")].map((each) => each.dataset.stateOf).join();
  if (words(holder) === words(fresh) && marks(holder) === marks(fresh)) return;
  const all = (selector) => [...holder.querySelectorAll(selector)];
  const identity = (node) => node.href ?? node.getAttribute("aria-label") ?? node.textContent.replace(/\(.*/, "");
  const focused = holder.contains(document.activeElement) && identity(document.activeElement);
  const open = all("details").map((details) => details.open);
  const scrolled = all(".scroll").map((box) => box.scrollTop);
  const chosen = new Map(all("select").map((list) => [identity(list), list.value]));
  holder.replaceChildren(fresh);
  handleForms(holder);
  all("details").forEach((details, index) => (details.open = open[index]));
  all(".scroll").forEach((box, index) => (box.scrollTop = scrolled[index]));
  for (const list of all("select")) if (chosen.has(identity(list))) list.value = chosen.get(identity(list));
  all("a, button, summary, .scroll").find((node) => identity(node) === focused)?.focus({ preventScroll: true });
}

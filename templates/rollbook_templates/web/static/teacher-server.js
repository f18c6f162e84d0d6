// Every change that a teacher asks for carries the page's CSRF token.
import { ask } from "./server.js";

export const headers = { "X-CSRF-Token": document.querySelector("meta[name=csrf]").content };

// A double-click is one action, however soon the first is answered.
addEventListener(
  "click",
  (event) => {
    const isSwitch = event.target.closest("label")?.control?.matches("[role=switch]");
    if (event.detail < 2 || !(isSwitch || event.target.closest("button"))) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

export function setSwitch(address, name, on) {
  const body = new FormData();
  body.set(name, on);
  return ask(address, { headers, body });
}

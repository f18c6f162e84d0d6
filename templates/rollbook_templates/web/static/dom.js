// Small helpers for building pages. Text always goes in as text, never as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

// A screen reader repeats a live region whenever it is written to, so write only what is new.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export const last = (list) => list[list.length - 1];

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

// Rebuilding would take the keyboard's focus away, so a node is filled again only when `state` has changed.
export function refill(node, state, children) {
  const text = JSON.stringify(state);
  if (node.filledFor !== text) node.replaceChildren(...children());
  node.filledFor = text;
}

export const formatted = (number) => number.toLocaleString("en-GB");

export const counted = (number, noun) => `${formatted(number)} ${noun}${number === 1 ? "" : "s"}`;

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export function saveFile(name, blob) {
  const address = URL.createObjectURL(blob);
  element("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

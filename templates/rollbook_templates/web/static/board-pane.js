// Fills a part of the board. Text shrinks until it fits, and charts are then drawn at their real size.
import { element } from "./dom.js";

const SMALLEST = 40; // per cent
const painters = new WeakMap();

export function fit(box) {
  const overflows = () => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
  box.style.fontSize = "";
  for (let size = 94; size >= SMALLEST && overflows(); size -= 6) box.style.fontSize = `${size}%`;
}

// `paint` is given the room that there is, and returns an SVG.
export function plot(paint) {
  const holder = element("div", { class: "plot" });
  painters.set(holder, paint);
  return holder;
}

export function fill(pane, children) {
  pane.replaceChildren(...children);
  fit(pane);
  for (const holder of pane.querySelectorAll(".plot")) {
    const { fontSize, fontFamily } = getComputedStyle(holder);
    const room = { width: holder.clientWidth, height: holder.clientHeight, em: parseFloat(fontSize), fontFamily };
    holder.append(painters.get(holder)(room));
  }
}

export function coloured(node, colour) {
  node.style.setProperty("--colour", colour);
  return node;
}

export function columns(count, ...children) {
  const node = element("div", { class: "columns" }, ...children);
  node.style.setProperty("--across", count);
  return node;
}

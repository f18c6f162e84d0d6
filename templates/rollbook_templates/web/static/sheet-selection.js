// Which of a sheet's cells are selected: by dragging, shift-click, the keyboard, or picking two corners on a phone.
import { last } from "./dom.js";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], PageUp: [-10, 0], PageDown: [10, 0], Home: [0, -1], End: [0, 1] };
const FAR = 1e6;
const EDGE = 30; // pixels from the sheet's edge, within which a drag scrolls it

const within = (value, low, high) => Math.max(low, Math.min(high, value));

export class Selection {
  constructor(box, cells, onChange) {
    Object.assign(this, { box, cells, onChange, picking: null, touched: false });
    this.places = new Map(cells.flatMap((line, row) => line.map((cell, column) => [cell, [row, column]])));
    this.rest(cells[0][0]);
    box.addEventListener("mousedown", (event) => this.press(event)); // a tap gives one too, but a swipe does not
    box.addEventListener("keydown", (event) => this.key(event));
  }

  placeOf(cell) {
    return this.places.get(cell);
  }

  // The top left and the bottom right, or null if only one cell is selected.
  get corners() {
    if (this.anchor === this.current) return null;
    const [one, other] = [this.anchor, this.current].map((cell) => this.placeOf(cell));
    return [Math.min, Math.max].map((end) => [end(one[0], other[0]), end(one[1], other[1])]);
  }

  // Makes this the cell at which Tab enters the sheet.
  rest(cell, extend = false) {
    for (const old of this.box.querySelectorAll("[tabindex='0']")) old.tabIndex = -1;
    this.current = cell;
    if (!extend) this.anchor = cell;
    const stop = (!extend && !this.picking && cell.querySelector("input")) || cell;
    stop.tabIndex = 0;
    return stop;
  }

  moveTo(cell, extend = false, scroll = true) {
    this.touched = true;
    this.rest(cell, extend).focus({ preventScroll: !scroll });
    const [[top, left], [bottom, right]] = this.corners ?? [this.placeOf(cell), this.placeOf(cell)];
    for (const [each, [row, column]] of this.places) {
      each.ariaSelected = row >= top && row <= bottom && column >= left && column <= right ? "true" : null;
    }
    this.onChange();
  }

  togglePicking() {
    this.picking = this.picking ? null : "first";
    this.moveTo(this.current, false, false);
  }

  pick(cell) {
    const isLast = this.picking === "last";
    this.picking = isLast && cell !== this.anchor ? null : "last";
    this.moveTo(cell, isLast, false);
  }

  pickColumn(column, extend) {
    this.anchor = this.cells[0][extend || this.picking === "last" ? this.placeOf(this.anchor)[1] : column];
    this.picking = this.picking === "first" ? "last" : null;
    this.moveTo(last(this.cells)[column], true, false);
  }

  press(event) {
    const cell = event.target.closest("td[tabindex]");
    if (!cell || event.button) return;
    const isTyping = event.target.matches("input") && !this.picking && !event.shiftKey;
    if (!isTyping || event.target !== document.activeElement) event.preventDefault();
    const isNew = event.target !== document.activeElement;
    if (this.picking) this.pick(cell);
    else this.moveTo(cell, event.shiftKey, false);
    if (isNew) document.activeElement.select?.();
    this.drag(event);
  }

  drag(start) {
    const done = new AbortController();
    let pointer = null;
    const follow = () => {
      if (!pointer) return;
      const { left, top } = this.box.getBoundingClientRect();
      const [right, bottom] = [left + this.box.clientWidth, top + this.box.clientHeight];
      const beyond = (at, low, high) => at - within(at, low + EDGE, high - EDGE);
      this.box.scrollBy(beyond(pointer.clientX, left, right), beyond(pointer.clientY, top, bottom));
      const under = document.elementFromPoint(within(pointer.clientX, left + 2, right - 2), within(pointer.clientY, top + 2, Math.min(bottom, innerHeight) - 2));
      const cell = under?.closest("td[tabindex]");
      if (!this.places.has(cell) || cell === this.current) return;
      this.picking = null;
      this.moveTo(cell, true, false);
    };
    const timer = setInterval(follow, 50);
    const moved = (event) => {
      if (pointer || Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > 6) pointer = event;
      follow();
    };
    const end = () => {
      clearInterval(timer);
      done.abort();
    };
    addEventListener("mousemove", moved, { signal: done.signal });
    for (const name of ["mouseup", "blur"]) addEventListener(name, end, { signal: done.signal });
  }

  key(event) {
    const { key, target, shiftKey, ctrlKey, metaKey } = event;
    const isTyping = target.matches("input");
    if (key === "Escape" && !isTyping) {
      this.picking = null;
      return this.moveTo(this.current);
    }
    if (!(key in STEPS)) return;
    const [down, across] = STEPS[key];
    const caretAtEdge = isTyping && (across < 0 ? target.selectionStart === 0 : target.selectionEnd === target.value.length);
    if (isTyping && across && !(caretAtEdge && key.startsWith("Arrow"))) return;
    event.preventDefault();
    const toTheEnd = ctrlKey || metaKey || key === "Home" || key === "End";
    const corner = (ctrlKey || metaKey) && (key === "Home" || key === "End");
    const [row, column] = this.placeOf(this.current);
    const stride = toTheEnd ? FAR : 1;
    const line = this.cells[within(row + (corner ? across : down) * stride, 0, this.cells.length - 1)];
    const cell = line[within(column + across * stride, 0, line.length - 1)];
    this.moveTo(cell, shiftKey || this.picking === "last");
    document.activeElement.select?.();
  }
}

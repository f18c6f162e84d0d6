// A sheet with each cell marked by its role. The user can select the rolls in it, or type in a cell to mend it.
import { counted, element, formatted, setText } from "./dom.js";
import { Selection } from "./sheet-selection.js";

const NEEDS_A_LOOK = ["bad", "unexplained"];

export function showSheets(holder, { sheets, legend }, listeners) {
  const views = [];
  const shown = element("div");
  const show = (index) => {
    views[index] ??= new SheetView(sheets[index], legend, listeners);
    shown.replaceChildren(views[index].node);
    views[index].reveal();
  };
  const names = sheets.map(({ name }, index) => element("option", { value: index }, name));
  const chooser = element("select", { change: ({ target }) => show(target.value) }, ...names);
  holder.replaceChildren(sheets.length > 1 ? element("label", {}, "Sheet to show", chooser) : "", shown);
  show(0);
}

class SheetView {
  constructor(sheet, legend, listeners) {
    Object.assign(this, { sheet, listeners, roles: new Map(legend.map((each) => [each.role, each])) });
    this.cells = sheet.rows.map((_, row) => sheet.columns.map((_, column) => this.cell(row, column)));
    this.box = element("div", { class: "scroll" }, this.table());
    this.selection = new Selection(this.box, this.cells, () => this.refresh());
    this.box.addEventListener("keydown", (event) => this.key(event));
    this.box.addEventListener("input", () => this.refresh());
    this.box.addEventListener("dblclick", ({ target }) => target.matches("td[tabindex]") && this.edit(target));
    const button = (click, attributes) => element("button", { type: "button", click, ...attributes });
    this.buttons = {
      apply: button(() => this.apply(), { class: "primary" }),
      select: button(() => this.selection.togglePicking()),
      edit: button(() => this.edit(this.selection.current)),
      next: button(() => this.goToNext()),
    };
    this.status = element("p", { class: "hint", role: "status" });
    const used = new Set(sheet.roles.flat());
    const key = legend.filter(({ role }) => used.has(role)).map((each) => element("li", marked(each), each.meaning));
    const more = sheet.bad_not_shown ? `${counted(sheet.bad_not_shown, "more bad cell")} will show when these are mended.` : "";
    this.node = element(
      "div",
      { class: "sheet" },
      key.length ? element("ul", { class: "legend", "aria-label": "What the marks mean" }, ...key) : "",
      this.box,
      more && element("p", { class: "hint" }, more),
      this.status,
      element("p", { class: "buttons" }, ...Object.values(this.buttons)),
    );
    this.refresh();
  }

  address(row, column) {
    return `${this.sheet.columns[column]}${this.sheet.rows[row]}`;
  }

  cell(row, column) {
    const [text, role, address] = [this.sheet.cells[row][column], this.roles.get(this.sheet.roles[row][column]), this.address(row, column)];
    const cell = element("td", { tabindex: -1, "data-address": address, ...(role && { ...marked(role), title: `${address}: ${role.meaning}` }) }, text);
    const wasMended = this.listeners.mended.some((mend) => mend.startsWith(`${this.named(address)}=`));
    if (role?.name === "bad" || wasMended) makeEditable(cell);
    return cell;
  }

  named(address) {
    return this.sheet.name ? `${this.sheet.name}!${address}` : address;
  }

  table() {
    const { name, rows, columns, row_gaps: rowGaps, column_gaps: columnGaps } = this.sheet;
    const spaced = (cells) => cells.flatMap((cell, column) => (columnGaps[column] ? [element("td", { class: "gap" }, "…"), cell] : [cell]));
    const letters = columns.map((letter, column) => element("th", { scope: "col", click: ({ shiftKey }) => this.selection.pickColumn(column, shiftKey) }, letter));
    const head = element("tr", {}, element("td"), ...spaced(letters));
    const body = rows.flatMap((number, row) => {
      const passed = element("span", {}, `${formatted(rowGaps[row])} more rows`);
      const gap = element("tr", {}, element("th", { scope: "row" }, "⋮"), element("td", { class: "gap", colspan: head.children.length - 1 }, passed));
      const line = element("tr", {}, element("th", { scope: "row" }, number), ...spaced(this.cells[row]));
      return rowGaps[row] ? [gap, line] : [line];
    });
    const about = { role: "grid", "aria-multiselectable": true, "aria-label": name ? `Sheet ${name}` : "Cells" };
    return element("table", about, element("thead", {}, head), element("tbody", {}, ...body));
  }

  // Each bad cell, or else where each stretch of unexplained ones starts.
  get toLookAt() {
    if (this.found) return this.found;
    const all = (name) => this.cells.flat().filter((cell) => cell.dataset.role === name);
    const starts = (cell) => {
      const [row, column] = this.selection.placeOf(cell);
      return ![this.cells[row - 1]?.[column], this.cells[row][column - 1]].some((other) => other?.dataset.role === cell.dataset.role);
    };
    const [bad, unexplained] = NEEDS_A_LOOK.map(all);
    return (this.found = bad.length ? bad : unexplained.filter(starts));
  }

  get mends() {
    const changed = [...this.box.querySelectorAll("input")].filter((box) => box.value.trim() !== box.defaultValue);
    return changed.map((box) => `${this.named(box.parentElement.dataset.address)}=${box.value.trim()}`);
  }

  get range() {
    const { corners } = this.selection;
    return corners && corners.map((corner) => this.address(...corner)).join(":");
  }

  refresh() {
    const { mends, range, toLookAt, selection } = this;
    const { picking, current, touched } = selection;
    const hasBad = toLookAt[0]?.dataset.role === "bad";
    const labels = {
      apply: range ? `Read ${range} as the rolls` : mends.length && `Read it with ${counted(mends.length, "mended cell")}`,
      select: picking ? "Stop selecting" : !range && "Select the rolls",
      edit: touched && !range && !picking && !current.querySelector("input") && `Change ${current.dataset.address}`,
      next: toLookAt.length && !picking && (toLookAt.length > 1 || touched) && `${toLookAt.length > 1 ? "Next" : "Go to the"} ${hasBad ? "bad" : "unread"} cell`,
    };
    for (const [name, button] of Object.entries(this.buttons)) {
      button.hidden = !labels[name];
      setText(button, labels[name] || "");
    }
    const prompts = { first: "Choose the first cell of the rolls.", last: "Now choose the last." };
    const usual = hasBad ? "Type in a bad cell to mend it. Your file is not changed." : "";
    setText(this.status, prompts[picking] ?? (range ? `${range} is selected.` : usual));
  }

  apply() {
    const { mends, range } = this;
    if (range) this.listeners.onSelect({ range, sheet: this.sheet.name, ...(mends.length && { mend: mends }) });
    else if (mends.length) this.listeners.onMend(mends);
  }

  key(event) {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    const typing = target.matches("input");
    if (key === "Enter") {
      event.preventDefault();
      const untouched = this.toLookAt.find((cell) => cell.firstChild?.matches?.("input") && cell.firstChild !== target && cell.firstChild.value === cell.firstChild.defaultValue);
      if (this.selection.picking) this.selection.pick(this.selection.current);
      else if (typing && untouched && !this.range) this.goTo(untouched);
      else if (typing || this.range) this.apply();
      else this.edit(target);
    } else if (key === "Escape" && typing) {
      target.value = target.defaultValue;
      this.refresh();
    } else if (!typing && (key === "F2" || (/^[\w+-]$/.test(key) && !ctrlKey && !metaKey && !altKey))) {
      this.edit(this.selection.current); // the letter then lands in the box
    }
  }

  edit(cell) {
    if (!cell.querySelector("input")) makeEditable(cell);
    this.goTo(cell);
  }

  goTo(cell) {
    this.selection.moveTo(cell);
    cell.querySelector("input")?.select();
    this.centre(cell);
  }

  goToNext() {
    const { toLookAt, selection } = this;
    this.goTo(toLookAt[(toLookAt.indexOf(selection.current) + 1) % toLookAt.length]);
  }

  // Scrolls the sheet alone, and takes no focus: this may be one of thirty cards.
  reveal() {
    const [first] = this.toLookAt;
    if (!first || this.selection.touched) return;
    this.selection.rest(first);
    this.centre(first);
  }

  centre(cell) {
    const [inner, outer] = [cell, this.box].map((node) => node.getBoundingClientRect());
    this.box.scrollBy(inner.x + inner.width / 2 - outer.x - outer.width / 2, inner.y + inner.height / 2 - outer.y - outer.height / 2);
  }
}

const marked = ({ name, mark }) => ({ "data-role": name, "data-mark": mark });

function makeEditable(cell) {
  const about = { value: cell.textContent, "aria-label": `Cell ${cell.dataset.address}`, tabindex: -1, autocomplete: "off", autocapitalize: "off", enterkeyhint: "done" };
  cell.replaceChildren(element("input", about));
}

// Shows, beside a form, what became of it.
import { element, saveFile, setText } from "./dom.js";
import { runJob } from "./server.js";

export function showProgress(holder, text) {
  if (!holder.querySelector("progress")) {
    holder.replaceChildren(element("p"), element("progress", { "aria-label": "Working" }));
  }
  setText(holder.firstChild, `${text}…`);
}

export function showError(holder, error) {
  holder.replaceChildren(element("p", { class: "error" }, error.message));
}

export const noteList = (notes = []) => (notes.length ? element("ul", {}, ...notes.map((note) => element("li", {}, note))) : "");

export function showOutcome(holder, { message, notes, table, file }) {
  if (file) saveFile(file.name, new Blob([decoded(file.base64)], { type: "application/octet-stream" }));
  const said = file ? `Downloaded ${file.name}` : message;
  holder.replaceChildren(element("p", {}, said), table ? tableOf(table) : "", noteList(notes));
}

// Runs `action` with the form's outcome area, one at a time, and shows any error there.
export function whenSubmitted(form, action) {
  let pressed = null; // Safari before 15.4 does not say which button sent a form
  form.addEventListener("click", ({ target }) => (pressed = target.closest("button:not([type=button])")));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.getAttribute("aria-busy") === "true") return;
    const holder = form.querySelector(".outcome") ?? form.appendChild(element("div", { class: "outcome", role: "status" }));
    const [body, button] = [new FormData(form), event.submitter ?? pressed];
    if (button?.name) body.set(button.name, button.value);
    form.setAttribute("aria-busy", true);
    try {
      await action(holder, body, button);
    } catch (error) {
      showError(holder, error);
    } finally {
      form.setAttribute("aria-busy", false);
    }
  });
}

export async function showJob(holder, address, options) {
  showProgress(holder, "Starting");
  showOutcome(holder, await runJob(address, options, (text) => showProgress(holder, text)));
}

export function decoded(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
}

function tableOf({ columns, rows }) {
  const row = (tag) => (cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, element("thead", {}, row("th")(columns)), element("tbody", {}, ...rows.map(row("td"))));
}

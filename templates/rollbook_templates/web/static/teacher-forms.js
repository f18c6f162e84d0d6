// Forms are sent from here, so that an error shows beside its form and nothing typed is lost.
import { element } from "./dom.js";
import { showError, showOutcome, showProgress, whenSubmitted } from "./outcome.js";
import { ask, runJob } from "./server.js";
import { headers } from "./teacher-server.js";

export function handleForms(within) {
  for (const form of within.querySelectorAll("form[action]")) {
    whenSubmitted(form, (holder, body, button) => (button?.dataset.read ? read(button.dataset.read, body) : submit(form, holder, body)));
    if ("atOnce" in form.dataset) form.addEventListener("change", () => form.dispatchEvent(new Event("submit", { cancelable: true })));
  }
}

// The choices go in the address, so that the page can be reloaded.
async function read(what, body) {
  const choices = new URLSearchParams();
  for (const [name, value] of body) {
    if (value instanceof File) value.size && choices.set("lab_text", await value.text());
    else if (value && name !== "format") choices.append(name, value);
  }
  location.assign(`/teacher/read/${what}?${choices}`);
}

async function submit(form, holder, body) {
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  if ("job" in form.dataset) {
    showProgress(holder, "Starting");
    const outcome = await runJob(form.action, { headers, body }, (text) => showProgress(holder, text));
    showOutcome(holder, outcome);
    return holder.querySelector("table")?.after(...(outcome.copiers ?? []).map((group) => partnersButton(form, group)));
  }
  const answer = await change(form.action, body);
  if (!answer) return;
  if (answer.page) return void (document.body.innerHTML = answer.page);
  if (answer.html) return void (holder.innerHTML = answer.html); // escaped by the server's templates
  if (answer.message) return showOutcome(holder, answer);
  if (answer.go) location.assign(answer.go);
  else location.reload();
  // The form stays busy while the next page loads, so that a second click does nothing. Back may return here.
  await new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }));
}

// A change that would take rolls from a student is first refused, with a warning. Null if the teacher then says no.
async function change(address, body) {
  body.set("ask", true);
  try {
    return await ask(address, { headers, body, patient: true });
  } catch (error) {
    if (error.kind !== "confirm") throw error;
    body.delete("ask");
    return confirm(`${error.message} Go ahead?`) ? ask(address, { headers, body, patient: true }) : null;
  }
}

function partnersButton(form, { names, ids }) {
  const who = new Intl.ListFormat("en-GB").format(names);
  const line = element("p", {}, element("button", { type: "button", click: pair }, `Mark ${who} as partners`));
  async function pair() {
    const body = new FormData();
    for (const id of ids) body.append("partner", `id:${id}`);
    try {
      if (await change(form.dataset.partners, body)) line.replaceChildren(`${who} are partners, so their rolls count once.`);
    } catch (error) {
      showError(line, error);
    }
  }
  return line;
}

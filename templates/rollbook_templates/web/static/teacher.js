// The teacher's pages. Forms are sent from here, so that an error shows beside its form and nothing typed is lost.
import { byId, element, pause } from "./dom.js";
import { createHistogram } from "./histogram.js";
import { showError, showOutcome, showProgress, whenSubmitted } from "./outcome.js";
import { ask, runJob } from "./server.js";
import { storage } from "./storage.js";
import { headers, setSwitch } from "./teacher-server.js";
import { acceptUploads } from "./uploads.js";

const REFRESH = 3000;
const each = (selector, action) => document.querySelectorAll(selector).forEach(action);

function handleForms(within) {
  for (const form of within.querySelectorAll("form[action]")) whenSubmitted(form, (holder, body) => submit(form, holder, body));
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

handleForms(document);
each("[data-at-once]", (form) => form.addEventListener("change", () => form.dispatchEvent(new Event("submit", { cancelable: true }))));

const switching = { begun: 0, ended: 0 };

byId("switches")?.addEventListener("change", async ({ target, currentTarget: form }) => {
  switching.begun++;
  try {
    await setSwitch(form.action, target.name, target.checked);
    form.querySelector(".outcome").replaceChildren();
  } catch (error) {
    target.checked = !target.checked;
    showError(form.querySelector(".outcome"), error);
  }
  switching.ended++;
});

each("[data-import]", (area) =>
  acceptUploads(area, {
    address: "/teacher/import",
    headers,
    fields: { class: area.dataset.import },
    sessionAddress: (id) => `/teacher/sessions/${id}`,
  }),
);

each("[data-counts]", (holder) => {
  const pairs = JSON.parse(holder.dataset.counts);
  createHistogram(holder)(pairs.map(([total]) => total), pairs.map(([, count]) => count));
});

each("[data-number]", (roll) =>
  roll.addEventListener("click", () => {
    const fields = byId("correct")?.elements;
    if (!fields) return;
    fields.roll.value = roll.dataset.number;
    fields.to.focus();
  }),
);

each("[data-refresh]", async (holder) => {
  for (let shown = null; ; ) {
    await pause(REFRESH);
    const { ended } = switching;
    const html = document.hidden ? null : await ask(holder.dataset.refresh, { asText: true }).catch(() => null);
    if (html && html !== shown) replaceKeepingPlace(holder, (shown = html));
    if (html && switching.begun === ended && holder.querySelector("[data-switched-on]")) showSwitches(holder); // or else the answer may be older than the teacher's click
  }
});

// The board, or another device, may have thrown one.
function showSwitches(holder) {
  const on = holder.querySelector("[data-switched-on]").dataset.switchedOn.split(" ");
  each("#switches input", (box) => (box.checked = on.includes(box.name)));
}

function replaceKeepingPlace(holder, html) {
  const all = (selector) => [...holder.querySelectorAll(selector)];
  const identity = (node) => node.href ?? node.getAttribute("aria-label") ?? node.textContent.replace(/\(.*/, "");
  const focused = holder.contains(document.activeElement) && identity(document.activeElement);
  const open = all("details").map((details) => details.open);
  const scrolled = all(".scroll").map((box) => box.scrollTop);
  holder.innerHTML = html;
  handleForms(holder);
  all("details").forEach((details, index) => (details.open = open[index]));
  all(".scroll").forEach((box, index) => (box.scrollTop = scrolled[index]));
  all("a, button, summary, .scroll").find((node) => identity(node) === focused)?.focus({ preventScroll: true });
}

storage.set("teacher", true); // so that the recorder offers the way back here
if (location.hash === "#record") byId("record")?.requestSubmit();

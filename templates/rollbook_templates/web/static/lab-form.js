// The form that builds a lab. The server works out its exact chances as it is typed.
import { byId, saveFile, setText } from "./dom.js";
import { decoded } from "./outcome.js";
import { ask } from "./server.js";
import { headers } from "./teacher-server.js";

const TYPING_PAUSE = 250;
const [form, area, chances, trouble] = ["set-up", "lab-form", "chances", "lab-trouble"].map(byId);
const rows = (kind) => area.querySelector(`[data-rows=${kind}]`);
let asked = 0;
let timer = null;

function labFields() {
  const body = new FormData();
  for (const [name, value] of new FormData(form)) if (/^(base$|n$|lab_|part_|event_)/.test(name)) body.append(name, value);
  return body;
}

function changed() {
  for (const row of rows("parts").children) {
    const kind = row.querySelector("select").value;
    for (const blank of row.querySelectorAll("[data-blank]")) blank.hidden = !kind.includes(`{${blank.dataset.blank}}`);
  }
  area.querySelector("[data-do=addPart]").disabled = rows("parts").children.length >= rows("parts").dataset.most;
  asked++;
  clearTimeout(timer);
  timer = setTimeout(preview, TYPING_PAUSE);
}

async function preview() {
  const mine = asked;
  const { html, words, trials, error } = await ask("/teacher/labs/chances", { headers, body: labFields() }).catch((error) => ({ error }));
  if (mine !== asked) return;
  setText(trouble, error?.message ?? "");
  chances.hidden = Boolean(error); // they would be another lab's
  if (error) return;
  chances.innerHTML = html; // escaped by the server's templates
  for (const [key, usual] of Object.entries(words)) form.elements[`lab_${key}`].placeholder = usual;
  setText(form.querySelector("[data-trials]"), trials[0].toUpperCase() + trials.slice(1));
}

async function withFile(address, body, use) {
  try {
    use(await ask(address, { headers, body }));
    setText(area.querySelector("[data-file-trouble]"), "");
  } catch (error) {
    setText(area.querySelector("[data-file-trouble]"), error.message);
  }
}

const actions = {
  addPart() {
    const last = rows("parts").lastElementChild;
    const select = rows("parts").appendChild(last.cloneNode(true)).querySelector("select");
    select.value = last.querySelector("select").value;
    select.focus();
  },
  addEvent() {
    const add = () => rows("events").appendChild(area.querySelector("template").content.firstElementChild.cloneNode(true));
    add().querySelector("input").focus();
    if (rows("events").children.length === 1) add(); // one event alone would be certain
  },
  remove(button) {
    const list = button.closest("[data-rows]");
    button.closest(".row").remove();
    area.querySelector(`[data-do=${list === rows("parts") ? "addPart" : "addEvent"}]`).focus();
  },
  download: () => withFile("/teacher/labs/file", labFields(), ({ file }) => saveFile(file.name, new Blob([decoded(file.base64)]))),
};

function openFile(picker) {
  const body = new FormData();
  body.set("lab_file", picker.files[0]);
  withFile("/teacher/labs/open", body, ({ html, n }) => {
    area.innerHTML = html;
    form.elements.n.value = n;
    area.querySelector("[data-lab-file]").focus();
    changed();
  }).then(() => (picker.value = ""));
}

area.addEventListener("click", ({ target }) => {
  if (!target.dataset.do) return;
  actions[target.dataset.do](target);
  changed();
});
area.addEventListener("input", ({ target }) => target.type !== "file" && changed());
area.addEventListener("change", ({ target }) => target.files?.length && openFile(target));
changed(); // something may have been typed before this loaded

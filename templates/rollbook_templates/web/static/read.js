// Has reports written, and shows them in this page. A link from one to another changes what follows the #.
import { byId, saveFile } from "./dom.js";
import { noteList, showError, showJob, showProgress } from "./outcome.js";
import { runJob } from "./server.js";
import { headers } from "./teacher-server.js";

const bar = byId("reading");
const [back, first, print, format, save, saving, notes, outcome] = ["back", "first", "print", "format", "save", "saving", "notes", "outcome"].map(byId);
const ownStyle = byId("own-style");
const asked = new URLSearchParams(location.search);
const nameIn = (address) => decodeURIComponent(address.split("/").pop());
let shown = null;

if (asked.has("class")) back.href = `/teacher/classes/${encodeURIComponent(asked.get("class"))}`;
else if (asked.getAll("session").length === 1) back.href = `/teacher/sessions/${encodeURIComponent(asked.get("session"))}`;

function show(pages) {
  const [firstName] = pages.keys();
  const wanted = location.hash.startsWith("#/") ? nameIn(location.hash) : location.hash && shown;
  const name = pages.has(wanted) ? wanted : firstName;
  if (name === shown) return;
  const report = new DOMParser().parseFromString(pages.get((shown = name)), "text/html"); // which runs no script
  for (const link of report.querySelectorAll("a[href]:not([href^='#'])")) {
    const target = link.getAttribute("href");
    if (pages.has(nameIn(target))) link.setAttribute("href", `#/${target.split("/").pop()}`);
  }
  for (const old of document.querySelectorAll("style, link[rel=stylesheet], body > *")) if (old !== ownStyle && old !== bar) old.remove();
  document.head.append(...report.querySelectorAll("style"));
  document.body.append(...report.body.children);
  document.title = report.title;
  first.hidden = name === firstName;
  print.hidden = save.hidden = false;
  scrollTo(0, 0);
}

// Several reports with no index, as from one file with several students, get a list of links.
function listUnlinked(pages) {
  const [firstName] = pages.keys();
  if (pages.size < 2 || /index\.html$/.test(firstName)) return;
  for (const name of pages.keys()) {
    const link = Object.assign(document.createElement("a"), { href: `#/${encodeURIComponent(name)}`, textContent: name.replace(/\.html$/, "") });
    first.before(link);
  }
  first.remove();
}

function askedWith(name, value) {
  const body = new FormData();
  for (const each of asked) body.append(...each);
  body.set(name, value);
  return body;
}

async function saveShown(pages) {
  if (format.value === "html") return saveFile(shown, new Blob([pages.get(shown)], { type: "application/octet-stream" }));
  if (saving.querySelector("progress")) return;
  await showJob(saving, bar.dataset.job, { headers, body: askedWith("format", format.value) }).catch((error) => showError(saving, error));
}

async function write() {
  const body = askedWith("to_read", true);
  showProgress(outcome, "Starting");
  const written = await runJob(bar.dataset.job, { headers, body }, (text) => showProgress(outcome, text));
  const pages = new Map(written.pages);
  notes.append(noteList(written.notes));
  listUnlinked(pages);
  show(pages);
  addEventListener("hashchange", () => show(pages));
  print.addEventListener("click", () => window.print());
  format.hidden = pages.size > 1; // a class's other formats are downloaded together, from its page
  save.addEventListener("click", () => saveShown(pages));
}

write().catch((error) => showError(outcome, error));

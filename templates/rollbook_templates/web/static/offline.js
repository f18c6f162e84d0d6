// The recorder that needs no server. Rolls stay in this browser until they are saved as a file.
import { byId, counted, setText } from "./dom.js";
import { saveRolls } from "./export.js";
import { progressOf } from "./progress.js";
import { Recorder } from "./recorder.js";
import { randomKey, storage } from "./storage.js";
import { createView } from "./view.js";

const setting = JSON.parse(byId("setting").textContent);
const notations = setting.lab.parts.map((part) => part.notation);
const logName = `offline:${setting.class}:${notations.join(" ")}`;

function readLog() {
  const log = storage.get(logName) ?? { student: "", rolls: [], inFile: true };
  return { ...log, rolls: log.rolls.map((roll) => ({ dice: notations[0], ...roll })) }; // an earlier recorder named no part
}

function changeLog(change) {
  // A file says which log it is from and how late, so that a later save takes an earlier one's place.
  const { key = randomKey(), changes = 0 } = readLog();
  storage.set(logName, { ...readLog(), key, changes: changes + 1, inFile: false, ...change });
  showLog();
}

function showLog() {
  const { student, rolls, inFile } = readLog();
  recorder.draw(setting.lab, setting.lab.parts.map((part) => progressOf(part, rolls, setting.planned)));
  if (byId("student").value !== student) byId("student").value = student;
  byId("save").disabled = rolls.length === 0;
  const kept = storage.isFailing ? "Save a file before you close this page" : "Kept on this device";
  setText(byId("saved"), rolls.length === 0 ? "" : inFile ? "Saved as a file" : kept);
}

function undoLastOf({ dice }) {
  const { rolls } = readLog();
  rolls.splice(rolls.map((roll) => roll.dice).lastIndexOf(dice), 1);
  changeLog({ rolls });
}

const recorder = new Recorder({
  view: createView(() => [`view:${logName}`, setting.lab.title]),
  onRoll: (roll) => changeLog({ rolls: [...readLog().rolls, roll] }),
  onUndo: undoLastOf,
  onChange: showLog,
});

setText(byId("experiment"), [setting.class, setting.lab.title].filter(Boolean).join(" · "));
byId("student").addEventListener("input", (event) => changeLog({ student: event.target.value }));
byId("hand-in").addEventListener("submit", (event) => {
  event.preventDefault();
  changeLog({ inFile: true });
  const { student, rolls, key, changes } = readLog();
  saveRolls(setting.lab, student.trim(), rolls, (_, place) => `log-${key}${place || ""}-${changes}`);
});
byId("start-again").addEventListener("click", () => {
  if (!confirm(`Clear ${counted(readLog().rolls.length, "roll")} from this device?`)) return;
  for (const name of [logName, `view:${logName}`]) storage.remove(name);
  showLog();
});
addEventListener("storage", showLog);
addEventListener("beforeunload", (event) => storage.isFailing && !readLog().inFile && event.preventDefault());
showLog();

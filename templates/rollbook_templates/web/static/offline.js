// The recorder that needs no server. Rolls stay in this browser until they are saved as a file.
import { byId, counted, setText } from "./dom.js";
import { saveRolls } from "./export.js";
import { Pad } from "./pad.js";
import { createRecorderView } from "./recorder-view.js";
import { randomKey, storage } from "./storage.js";

const experiment = JSON.parse(byId("experiment").textContent);
const logName = `offline:${experiment.class}:${experiment.dice.notation}`;
const showRolls = createRecorderView();
const readLog = () => storage.get(logName) ?? { student: "", rolls: [], inFile: true };

function changeLog(change) {
  // A file says which log it is from and how late, so that a later save takes an earlier one's place.
  const { key = randomKey(), changes = 0 } = readLog();
  storage.set(logName, { ...readLog(), key, changes: changes + 1, inFile: false, ...change });
  showLog();
}

function showLog() {
  const { student, rolls, inFile } = readLog();
  showRolls(experiment.dice, experiment.planned, rolls);
  if (byId("student").value !== student) byId("student").value = student;
  byId("save").disabled = rolls.length === 0;
  const kept = storage.isFailing ? "Save a file before you close this page" : "Kept on this device";
  setText(byId("saved"), rolls.length === 0 ? "" : inFile ? "Saved as a file" : kept);
}

const pad = new Pad({
  onRoll: (roll) => changeLog({ rolls: [...readLog().rolls, roll] }),
  onUndo: () => changeLog({ rolls: readLog().rolls.slice(0, -1) }),
});
pad.setDice(experiment.dice);

byId("student").addEventListener("input", (event) => changeLog({ student: event.target.value }));
byId("hand-in").addEventListener("submit", (event) => {
  event.preventDefault();
  changeLog({ inFile: true });
  const { student, rolls, key, changes } = readLog();
  saveRolls(experiment.dice, student.trim(), rolls, `log-${key}-${changes}`);
});
byId("start-again").addEventListener("click", () => {
  if (!confirm(`Clear ${counted(readLog().rolls.length, "roll")} from this device?`)) return;
  storage.remove(logName);
  pad.restart();
  showLog();
});
addEventListener("storage", showLog);
addEventListener("beforeunload", (event) => storage.isFailing && !readLog().inFile && event.preventDefault());
showLog();

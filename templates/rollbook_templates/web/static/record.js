// A student's page. It draws what the seat holds; the pad adds to the seat's queue, and Sync empties it.
import { byId, counted, setText } from "./dom.js";
import { thingsOf } from "./faces.js";
import { offerFiles } from "./own-files.js";
import { createOwnResult } from "./own-result.js";
import { createStart } from "./prediction.js";
import { progressOf } from "./progress.js";
import { Recorder } from "./recorder.js";
import { isRefusal, showSaving, unsavedRolls } from "./saving.js";
import { knownSeats, Seat } from "./seat.js";
import { ask } from "./server.js";
import { storage } from "./storage.js";
import { Sync } from "./sync.js";
import { createView } from "./view.js";
import { VirtualDice } from "./virtual.js";

const seat = new Seat(location.hash.slice(1));
const sync = new Sync(seat, draw);
const view = createView(() => [`view:${seat.id}`, seat.status.lab_key]);
const recorder = new Recorder({
  view,
  onRoll: (roll, shown) => enqueue({ ...roll, shown }),
  onUndo: ({ key, dice }) => key && enqueue({ undo: key, dice }),
  onChange: draw,
});
const virtualDice = new VirtualDice({ onThrow: recorder.stay((dice, times) => enqueue({ virtual: true, dice }, times)), onChange: draw });
const showStart = createStart(seat, view, send);
const showOwnResult = createOwnResult(seat);
const showFiles = seat.isOpen && offerFiles(seat, sync, draw);
let isLeaving = false;
let idInAddress = seat.id;

function enqueue(entry, times = 1) {
  seat.refused = [];
  for (let made = 0; made < times; made++) seat.enqueue(entry);
  send();
}

function send() {
  draw();
  sync.now(false);
}

function draw() {
  if (isLeaving) return;
  if (!seat.isOpen) return location.replace("/");
  const { status, rolls, queue } = seat;
  setText(byId("loading"), status.lab ? "" : sync.trouble?.message ?? "");
  if (!status.lab) return; // an earlier release's page stored this status
  // Only when the server has moved the seat. An address that changed otherwise is about to be loaded.
  if (idInAddress !== seat.id) history.replaceState(null, "", `#${(idInAddress = seat.id)}`);
  const repeats = Object.keys(status.recordings).filter((dice) => status.recordings[dice].is_repeat);
  const parts = status.lab.parts.map((part) => progressOf(part, rolls, status.planned, status.parts[part.notation].elsewhere, repeats));
  const shown = recorder.current(parts);
  const { part } = shown;
  const recorded = (part.step ?? part).notation;
  const hasVirtual = status.recordings[recorded].virtual || shown.rolls.some((roll) => roll.total === undefined);
  const isVirtual = hasVirtual || (status.allows_virtual && Boolean(view.get("virtual")) && shown.rolls.length === 0);
  const isStopped = !status.open || isRefusal(sync.trouble);
  const isLocked = status.parts[part.notation].started || shown.rolls.length > 0 || queue.some((entry) => entry.dice === recorded);
  // A class's student is asked first. Someone testing their own die has nothing to predict or choose.
  const hasStart = Boolean(status.student) && !isLocked;
  byId("recorder").hidden = false;
  setText(byId("who"), status.student ?? status.name);
  setText(byId("experiment"), [isVirtual && `Virtual ${thingsOf(part).things}`, status.class, status.lab.title].filter(Boolean).join(" · "));
  const screen = recorder.draw(status.lab, parts, {
    atStart: hasStart && !view.getFor("begun", part),
    isOver: !status.open && queue.length === 0 && parts.some((each) => each.n > 0),
    isBusy: isVirtual && virtualDice.isBusy(shown),
    isVirtual,
    isStopped,
  });
  showStart(part, screen, hasStart);
  virtualDice.draw(shown, screen === "rolling" && isVirtual, isStopped || !status.allows_virtual, view.getFor("extra", part));
  showOwnResult(screen === "finish" && !recorder.next);
  showSaving(seat, sync.trouble);
  showFiles();
  byId("home").hidden = Boolean(status.class) || !storage.get("teacher"); // no other browser would be let in
  byId("hand-over").hidden = !status.student;
}

async function leave({ forget }) {
  isLeaving = true;
  const body = { forget: forget ? seat.record.token : "" };
  storage.set("current", "nobody");
  if (forget) seat.forget();
  await ask("/api/leave", { body }).catch(() => {});
  location.replace("/");
}

// An earlier student on this device may have left before all their rolls were sent.
async function sendForOthers() {
  for (const { status } of knownSeats().filter((each) => each.status.seat !== seat.id)) {
    const theirs = new Sync(new Seat(status.seat), () => {});
    await theirs.sendPrediction().then(() => theirs.sendQueue()).catch(() => {});
  }
}

byId("dismiss").addEventListener("click", () => {
  seat.refused = [];
  draw();
});
byId("hand-over").addEventListener("click", () => leave({ forget: false }));
byId("leave").addEventListener("click", () => {
  const unsaved = unsavedRolls(seat) ? counted(unsavedRolls(seat), "roll") : "An undo";
  const loss = seat.queue.length ? `${unsaved} not saved yet will be lost. ` : "";
  const source = seat.status.class ? "your teacher" : "this session's page";
  if (confirm(`${loss}To come back, you will need a code from ${source}. Sign out?`)) leave({ forget: true });
});
addEventListener("storage", draw);
addEventListener("hashchange", () => location.reload());
addEventListener("beforeunload", (event) => storage.isFailing && seat.queue.length && event.preventDefault());
draw();
if (seat.isOpen) sync.start();
sendForOthers();

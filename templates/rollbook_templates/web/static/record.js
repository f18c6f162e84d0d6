// A student's page. It draws what the seat holds; the pad adds to the seat's queue, and Sync empties it.
import { byId, counted, element, setText } from "./dom.js";
import { saveRolls } from "./export.js";
import { showError, showJob, whenSubmitted } from "./outcome.js";
import { Pad } from "./pad.js";
import { createPrediction } from "./prediction.js";
import { createRecorderView } from "./recorder-view.js";
import { bearer, knownSeats, Seat } from "./seat.js";
import { storage } from "./storage.js";
import { Sync } from "./sync.js";
import { acceptUploads } from "./uploads.js";

const seat = new Seat(location.hash.slice(1) || knownSeats()[0]?.status.seat);
const sync = new Sync(seat, draw);
const showRolls = createRecorderView();
const showPrediction = createPrediction(seat, sync, draw);
const pad = new Pad({ onRoll: enqueue, onUndo: undo });

function enqueue(entry) {
  seat.enqueue(entry);
  draw();
  sync.now(false);
}

function undo() {
  const key = seat.rolls.at(-1)?.key;
  if (key) enqueue({ undo: key });
}

function unsavedRolls() {
  return seat.rolls.filter((roll) => roll.waiting).length;
}

function draw() {
  if (!seat.record) return location.replace("/");
  const { status, rolls, queue, refused } = seat;
  const stopped = !status.open || [401, 409].includes(sync.trouble?.status);
  const virtual = status.virtual || queue.some((entry) => entry.virtual);
  byId("recorder").hidden = false;
  setText(byId("who"), status.student ?? status.name);
  setText(byId("experiment"), [status.class, status.dice.notation, virtual && "virtual dice"].filter(Boolean).join(" · "));
  showRolls(status.dice, status.planned, rolls, status.elsewhere, status.is_repeat);
  showPrediction(status, status.started || rolls.length + queue.length > 0);
  showSaving(status, queue, refused);
  pad.setDice(status.dice);
  Object.assign(byId("real-dice"), { hidden: virtual, disabled: stopped });
  byId("virtual-dice").hidden = !virtual && !(status.allows_virtual && rolls.length === 0);
  byId("virtual-dice").classList.toggle("wide", !virtual);
  byId("throw").classList.toggle("primary", virtual);
  byId("throw").disabled = stopped || !status.allows_virtual;
  byId("save-copy").hidden = virtual; // the file would not say that they are virtual
  byId("home").hidden = Boolean(status.class) || !storage.get("teacher"); // no other browser would be let in
  byId("upload").hidden = !status.student;
  showOtherSessions(status);
}

const LEFT_OUT = { repeat: " (you have these already, so they count once)", "other dice": " (other dice, so they do not count)" };
let othersShown = null;

function showOtherSessions({ other_sessions: others, open, is_repeat: isRepeat }) {
  const state = JSON.stringify([others, open, isRepeat]);
  if (state === othersShown) return; // redrawing would take the focus from a button
  othersShown = state;
  const listed = (other) => {
    const button = element("button", { type: "button", "aria-label": `Withdraw ${other.name}`, click: () => withdraw(other) }, "Withdraw");
    const text = element("span", {}, `${other.name}: ${counted(other.n, "roll")}${LEFT_OUT[other.left_out] ?? ""}`);
    return element("li", {}, text, other.can_withdraw && open ? button : "");
  };
  const repeat = isRepeat ? [element("li", {}, "The rolls on this device repeat these, so only one set counts. If they differ, tell your teacher.")] : [];
  byId("other-sessions").replaceChildren(...others.map(listed), ...repeat);
}

const withdrawing = new Set();

async function withdraw({ id, name, n }) {
  if (withdrawing.has(id) || !confirm(`Withdraw ${name}? Its ${counted(n, "roll")} will stop counting, for any partner too.`)) return;
  withdrawing.add(id);
  try {
    seat.status = await sync.ask("/api/withdraw", { session: id });
    for (const card of byId("upload").querySelectorAll(".upload[data-state=stored]")) card.remove();
    setText(byId("upload").querySelector(".upload-summary"), `${name} is withdrawn.`);
    draw();
  } catch (error) {
    showError(byId("report").querySelector(".outcome"), error);
  }
  withdrawing.delete(id);
}

function showSaving(status, queue, refused) {
  const { trouble } = sync;
  const refusal = [401, 409].includes(trouble?.status) ? trouble.message : "";
  const closed = status.open ? "" : "Recording is closed.";
  const shutOut = Boolean(refusal) && trouble.kind !== "closed";
  const stranded = shutOut && unsavedRolls() > 0 && !status.virtual;
  const rescue = `${counted(unsavedRolls(), "roll")} cannot be sent from here. Save the file below, then upload it on your new device or give it to your teacher.`;
  const waiting = queue.length && (refusal || closed) && !shutOut ? "What is not saved yet stays on this device, and will be sent." : "";
  const kept = stranded ? rescue : waiting;
  byId("rescue").hidden = !stranded;
  const unkept = storage.isFailing && queue.length ? "Keep this page open until every roll is saved." : "";
  setText(byId("notice"), [refusal || closed, kept, unkept].filter(Boolean).join(" "));
  byId("way-in").hidden = !shutOut;
  // Losing the connection changes the badge alone, so that the buttons never move under a thumb.
  const unsaved = unsavedRolls() || (queue.length && "Undo") || (seat.claim !== null && "Prediction");
  const saving = unsaved ? `${unsaved} not saved yet` : "All saved";
  setText(byId("saved"), trouble && !refusal ? `Offline: ${saving.toLowerCase()}` : saving);
  byId("saved").classList.toggle("waiting", Boolean(unsaved));
  byId("refused").hidden = refused.length === 0;
  setText(byId("refused").firstChild, refused.join(" "));
}

function offerFiles() {
  const headers = () => bearer(seat.record.token);
  const words = [...byId("report").querySelectorAll("textarea")];
  for (const box of words) box.value = storage.get(`words:${seat.id}`)?.[box.name] ?? "";
  byId("report").addEventListener("input", () => {
    storage.set(`words:${seat.id}`, Object.fromEntries(words.map((box) => [box.name, box.value])));
  });
  whenSubmitted(byId("report"), async (holder, body) => {
    if (seat.queue.length) throw new Error("Some rolls are not saved yet, so the report would miss them. Try again when all are saved.");
    await showJob(holder, "/api/report", { headers: headers(), body });
  });
  acceptUploads(byId("upload"), {
    address: "/api/upload",
    get headers() {
      return headers();
    },
    onStored: () => sync.now(),
  });
  const save = () => saveRolls(seat.status.dice, seat.status.student ?? "", seat.rolls, `seat-${seat.id}`);
  for (const id of ["save-copy", "rescue"]) byId(id).addEventListener("click", save);
}

byId("throw").addEventListener("click", () => enqueue({ virtual: true }));
byId("dismiss").addEventListener("click", () => {
  seat.refused = [];
  draw();
});
byId("leave").addEventListener("click", () => {
  const unsaved = unsavedRolls() ? counted(unsavedRolls(), "roll") : "An undo";
  const loss = seat.queue.length ? `${unsaved} not saved yet will be lost. ` : "";
  const source = seat.status.class ? "your teacher" : "this session's page";
  if (!confirm(`${loss}To come back, you will need a code from ${source}. Sign out?`)) return;
  seat.forget();
  draw();
});
addEventListener("storage", draw);
addEventListener("hashchange", () => location.reload());
addEventListener("beforeunload", (event) => storage.isFailing && seat.queue.length && event.preventDefault());
offerFiles();
draw();
sync.now();

// A student's report, uploads and saved rolls.
import { byId, counted, element, refill, setText } from "./dom.js";
import { saveRolls } from "./export.js";
import { noteList, showError, showJob, showProgress, whenSubmitted } from "./outcome.js";
import { showReport } from "./report-frame.js";
import { bearer } from "./seat.js";
import { runJob } from "./server.js";
import { storage } from "./storage.js";
import { acceptUploads } from "./uploads.js";

const LEFT_OUT = { repeat: " (you have these already, so they count once)", "other dice": " (other dice, so they do not count)" };

// Returns the function that draws them.
export function offerFiles(seat, sync, onChange) {
  const headers = () => bearer(seat.record.token);
  offerReport(seat, headers);
  acceptUploads(byId("upload"), {
    address: "/api/upload",
    get headers() {
      return headers();
    },
    onStored: () => sync.now(),
  });
  // A file would not say that virtual rolls are virtual.
  const realRolls = () => seat.rolls.filter(({ dice, total }) => total !== undefined && seat.status.recordings[dice]?.virtual === false);
  const save = () => saveRolls(seat.status.lab, seat.status.student ?? "", realRolls(), (dice) => `seat-${seat.status.recordings[dice].seat}`);
  for (const id of ["save-copy", "rescue"]) byId(id).addEventListener("click", save);

  const withdrawing = new Set();
  async function withdraw({ id, name, n }) {
    if (withdrawing.has(id) || !confirm(`Withdraw ${name}? Its ${counted(n, "roll")} will stop counting, for any partner too.`)) return;
    withdrawing.add(id);
    try {
      seat.status = await sync.ask("/api/withdraw", { session: id });
      for (const card of byId("upload").querySelectorAll(".upload[data-state=stored]")) card.remove();
      setText(byId("upload").querySelector(".upload-summary"), `${name} is withdrawn.`);
      onChange();
    } catch (error) {
      showError(byId("report").querySelector(".outcome"), error);
    }
    withdrawing.delete(id);
  }

  return () => {
    byId("save-copy").hidden = realRolls().length === 0;
    byId("upload").hidden = !seat.status.student;
    showOtherSessions(seat.status, withdraw);
  };
}

function offerReport(seat, headers) {
  const words = [...byId("report").querySelectorAll("textarea")];
  for (const box of words) box.value = storage.get(`words:${seat.id}`)?.[box.name] ?? "";
  byId("report").addEventListener("input", () => {
    storage.set(`words:${seat.id}`, Object.fromEntries(words.map((box) => [box.name, box.value])));
  });
  whenSubmitted(byId("report"), async (holder, body, button) => {
    if (seat.queue.length) throw new Error("Some rolls are not saved yet, so the report would miss them. Try again when all are saved.");
    if (button?.id !== "read-report") return showJob(holder, "/api/report", { headers: headers(), body });
    body.set("to_read", true);
    showProgress(holder, "Starting");
    const { pages, notes } = await runJob("/api/report", { headers: headers(), body }, (text) => showProgress(holder, text));
    await showReport(byId("report-frame"), pages.map(([, html]) => html));
    holder.replaceChildren(noteList(notes));
    byId("report-frame").scrollIntoView();
  });
}

function showOtherSessions({ other_sessions: others, open, recordings }, withdraw) {
  const isRepeat = Object.values(recordings).some((each) => each.is_repeat);
  const listed = (other) => {
    const button = element("button", { type: "button", "aria-label": `Withdraw ${other.name}`, click: () => withdraw(other) }, "Withdraw");
    const text = element("span", {}, `${other.name}: ${counted(other.n, "roll")}${LEFT_OUT[other.left_out] ?? ""}`);
    return element("li", {}, text, other.can_withdraw && open ? button : "");
  };
  const repeat = isRepeat ? [element("li", {}, "The rolls on this device repeat these, so only one set counts. If they differ, tell your teacher.")] : [];
  refill(byId("other-sessions"), [others, open, isRepeat], () => [...others.map(listed), ...repeat]);
}

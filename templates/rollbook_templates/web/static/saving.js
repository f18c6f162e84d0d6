// Says whether a seat's rolls are saved, and what to do if they cannot be.
import { byId, counted, setText } from "./dom.js";
import { storage } from "./storage.js";

export const unsavedRolls = (seat) => seat.rolls.filter((roll) => roll.waiting).length;

export const isRefusal = (trouble) => [401, 409].includes(trouble?.status);

export function showSaving(seat, trouble) {
  const { status, queue, refused } = seat;
  const refusal = isRefusal(trouble) ? trouble.message : "";
  const closed = status.open ? "" : "Recording is closed.";
  const shutOut = Boolean(refusal) && trouble.kind !== "closed";
  const stranded = shutOut && queue.some((entry) => !entry.virtual) && unsavedRolls(seat) > 0;
  const rescue = `${counted(unsavedRolls(seat), "roll")} cannot be sent from here. Save the file, then upload it on your new device or give it to your teacher.`;
  const waiting = queue.length && (refusal || closed) && !shutOut ? "What is not saved yet stays on this device, and will be sent." : "";
  const unkept = storage.isFailing && queue.length ? "Keep this page open until every roll is saved." : "";
  setText(byId("notice"), [refusal || closed, stranded ? rescue : waiting, unkept].filter(Boolean).join(" "));
  byId("ways-out").hidden = !shutOut;
  byId("rescue").hidden = !stranded;
  const unsaved = unsavedRolls(seat) || (queue.length && "Undo") || (seat.hasClaims && "Prediction");
  const saving = unsaved ? `${unsaved} not saved yet` : "All saved";
  setText(byId("saved"), trouble && !refusal ? `Offline: ${saving.toLowerCase()}` : saving);
  byId("saved").classList.toggle("waiting", Boolean(unsaved));
  byId("refused").hidden = refused.length === 0;
  const more = refused.length > 2 ? [`${counted(refused.length - 2, "other")} could not be saved either.`] : [];
  setText(byId("refused").firstChild, [...refused.slice(-2), ...more].join(" "));
}

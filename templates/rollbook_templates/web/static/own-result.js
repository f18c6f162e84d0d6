// Shows a student's result at the finish, once every roll is saved.
import { byId } from "./dom.js";
import { createResult } from "./result.js";
import { bearer } from "./seat.js";

export function createOwnResult(seat) {
  const showResult = createResult(byId("result"), "/api/result", () => bearer(seat.record.token));
  return (isWanted) => {
    const isSaved = seat.queue.length === 0 && seat.saved.every((roll) => roll.total !== undefined);
    byId("result").hidden = !isWanted;
    byId("stage").classList.toggle("has-result", isWanted && isSaved);
    if (!isWanted) return;
    const { lab_key: lab, other_sessions: others } = seat.status;
    showResult(isSaved ? JSON.stringify([lab, others, seat.saved.map((roll) => [roll.total, roll.faces ?? null])]) : null);
  };
}

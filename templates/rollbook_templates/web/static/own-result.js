// Fetches a student's result at the finish, and again if their rolls change.
import { byId, element } from "./dom.js";
import { showError, showProgress } from "./outcome.js";
import { showResult } from "./result.js";
import { bearer } from "./seat.js";
import { runJob } from "./server.js";

export function createOwnResult(seat) {
  const holder = byId("result");
  let asked = null;

  async function fetchFor(state) {
    asked = state;
    showProgress(holder, "Working out your result");
    try {
      const result = await runJob("/api/result", { headers: bearer(seat.record.token), body: {} }, () => {});
      if (asked === state) showResult(holder, result);
    } catch (error) {
      if (asked !== state) return;
      showError(holder, error);
      holder.append(element("button", { type: "button", click: () => fetchFor(state) }, "Try again"));
    }
  }

  return (isWanted) => {
    holder.hidden = !isWanted;
    byId("stage").classList.toggle("has-result", isWanted && !seat.queue.length);
    if (!isWanted) return;
    const { lab_key: lab, other_sessions: others } = seat.status;
    const state = JSON.stringify([lab, others, seat.saved.map((roll) => [roll.total, roll.faces ?? null])]);
    if (seat.queue.length) {
      if (asked !== "waiting") holder.replaceChildren(element("p", {}, "Your result will appear when every roll is saved."));
      asked = "waiting";
    } else if (state !== asked && seat.saved.every((roll) => roll.total !== undefined)) fetchFor(state);
  };
}

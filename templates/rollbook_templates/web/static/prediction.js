// The prediction that a student may make before their first roll.
import { byId, element, setText } from "./dom.js";

export function createPrediction(seat, sync, onChange) {
  let offered = null;
  // Choosing is enough, since a student may start rolling without pressing the button.
  byId("claim").addEventListener("change", () => {
    seat.claim = byId("claim").value;
    onChange();
    sync.now(false);
  });
  byId("predict").addEventListener("submit", (event) => {
    event.preventDefault();
    byId("prediction-box").open = false;
    byId("prediction-summary").focus();
  });
  return (status, locked) => {
    const claims = new Map([["", "No prediction"], ...(status.claims ?? [])]);
    const claim = seat.claim ?? status.prediction ?? "";
    if (offered !== String([...claims.keys()])) {
      offered = String([...claims.keys()]);
      byId("claim").replaceChildren(...[...claims].map(([value, text]) => element("option", { value }, text)));
    }
    if (byId("claim").value !== claim) byId("claim").value = claim;
    const made = claim && `Predicted: ${claims.get(claim) ?? claim}`;
    byId("prediction-box").hidden = locked;
    setText(byId("prediction-summary"), made || "Make a prediction first?");
    // A line of the same height takes the box's place, so that the dice do not jump at the first roll.
    byId("prediction-made").hidden = !locked;
    setText(byId("prediction-made"), made || "No prediction was made");
  };
}

// A part's first screen: what to do, the prediction, and the choice of real or virtual dice.
import { claimChoices } from "./claims.js";
import { controlsFor } from "./controls.js";
import { byId, refill, setText } from "./dom.js";
import { thingsOf } from "./faces.js";

export function createStart(seat, view, onChange) {
  let shown = null;
  const changing = (change) => (event) => {
    change(event);
    onChange();
  };
  byId("claims").addEventListener("change", changing(({ target }) => (seat.claims = { ...seat.claims, [shown.notation]: target.value })));
  byId("dice-choice").addEventListener("change", changing(() => view.set("virtual", byId("use-virtual").checked)));
  byId("back").addEventListener("click", changing(() => view.setFor("begun", shown, false)));
  byId("start").addEventListener("submit", (event) => event.preventDefault());
  byId("start").addEventListener("submit", changing(() => view.setFor("begun", shown, true)));

  return (part, screen, canGoBack) => {
    shown = part;
    const { lab, parts, allows_virtual: allowsVirtual } = seat.status;
    const { prediction, predicted, can_predict: canPredict = true } = parts[part.notation];
    const claim = seat.claims[part.notation] ?? prediction ?? "";
    const isVirtual = allowsVirtual && Boolean(view.get("virtual"));
    const { verb, things } = thingsOf(part);
    byId("start").hidden = screen !== "start";
    setText(byId("question"), lab.question || lab.title);
    setText(byId("task"), isVirtual ? `The computer will ${verb} for you.` : controlsFor(part, view.getFor("otherWay", part)).instruction);
    const isAsked = part.claims.length > 0 && canPredict;
    const sentence = claim && (new Map(part.claims).get(claim) ?? predicted);
    byId("predict").hidden = !isAsked;
    byId("too-late").hidden = isAsked || part.claims.length === 0;
    setText(byId("too-late"), `Theory is on the board, so predictions are closed.${sentence ? ` You said: ${sentence}.` : ""}`);
    refill(byId("claims"), part.claims, () => claimChoices(part.claims));
    for (const radio of byId("claims").querySelectorAll("input")) radio.checked = radio.value === claim;
    byId("dice-choice").hidden = !allowsVirtual;
    for (const which of ["Real", "Virtual"]) setText(byId(`use-${which.toLowerCase()}`).nextSibling, `${which} ${things}`);
    byId(isVirtual ? "use-virtual" : "use-real").checked = true;
    const isSkipping = isAsked && !claim;
    setText(byId("begin"), isSkipping ? "Start with no prediction" : "Start");
    byId("begin").classList.toggle("primary", !isSkipping);

    byId("prediction-line").hidden = screen !== "rolling";
    setText(byId("prediction-made"), sentence ? `Predicted: ${sentence}` : "");
    byId("back").hidden = !canGoBack;
  };
}

// A session's page: choosing a roll to correct and, for a doubtful die, the verdict once its last roll is in.
import { byId } from "./dom.js";
import { createResult } from "./result.js";
import { headers } from "./teacher-server.js";

document.addEventListener("click", ({ target }) => {
  const [roll, fields] = [target.closest("[data-number]"), byId("correct")?.elements];
  if (!roll || !fields) return;
  fields.roll.value = roll.dataset.number;
  fields.to.focus();
});

function followRolls(verdict) {
  const showResult = createResult(verdict.querySelector("[role=status]"), verdict.dataset.address, () => headers);
  return () => {
    const { finished, stateOf } = byId("so-far").dataset;
    verdict.hidden = !finished;
    if (finished) showResult(stateOf);
  };
}

if (byId("verdict")) {
  const draw = followRolls(byId("verdict"));
  document.addEventListener("refreshed", draw);
  draw();
}

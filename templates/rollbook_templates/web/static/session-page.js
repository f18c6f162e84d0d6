// A session's page: choosing a roll to correct.
import { byId } from "./dom.js";

document.addEventListener("click", ({ target }) => {
  const [roll, fields] = [target.closest("[data-number]"), byId("correct")?.elements];
  if (!roll || !fields) return;
  fields.roll.value = roll.dataset.number;
  fields.to.focus();
});

// What the teacher's pages have in common.
import { byId } from "./dom.js";
import { showError } from "./outcome.js";
import { keepRefreshing, refresh } from "./refresh.js";
import { storage } from "./storage.js";
import { handleForms } from "./teacher-forms.js";
import { acceptHandIns } from "./teacher-hand-ins.js";
import { setSwitch } from "./teacher-server.js";

const each = (selector, action) => document.querySelectorAll(selector).forEach(action);

handleForms(document);
each("[data-refresh]:not([data-when])", keepRefreshing);

const switching = { unanswered: 0, endedAt: 0 };

byId("switches")?.addEventListener("change", async ({ target, currentTarget: form }) => {
  switching.unanswered++;
  try {
    await setSwitch(form.action, target.name, target.checked);
    form.querySelector(".outcome").replaceChildren();
  } catch (error) {
    target.checked = !target.checked;
    showError(form.querySelector(".outcome"), error);
  }
  switching.unanswered--;
  switching.endedAt = performance.now();
});

// The board, or another device, may have thrown one. An answer from before the teacher's click is passed over.
document.addEventListener("refreshed", ({ target, detail }) => {
  const on = target.querySelector("#switched-on")?.dataset.stateOf.split(" ");
  if (!on || switching.unanswered || detail.askedAt <= switching.endedAt) return;
  each("#switches input", (box) => (box.checked = on.includes(box.name)));
});

each("[data-import]", acceptHandIns);

storage.set("teacher", true); // so that the recorder offers the way back here
if (location.hash === "#record") byId("record")?.querySelector("button").click();

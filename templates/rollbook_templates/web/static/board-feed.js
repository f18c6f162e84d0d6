// Asks for the class's summary again and again, so the board recovers from anything by itself, and says when it is stale.
import { byId, pause, setText } from "./dom.js";
import { ask } from "./server.js";
import { setSwitch } from "./teacher-server.js";

const INTERVAL = 700;
const LATE = 3000;
const STALE = "Not updating: the server does not answer. Phones keep their rolls until it is back.";

export function watchClass(address, wantsNames, onSummary) {
  let asked = 0;
  let heard = 0;
  let announce;
  const first = new Promise((resolve) => (announce = resolve));

  async function refresh() {
    const ticket = ++asked;
    const trouble = (text) => ticket > heard && setText(byId("trouble"), text);
    const timer = setTimeout(trouble, LATE, STALE);
    const summary = await ask(`${address}/summary${wantsNames() ? "?names" : ""}`).catch((error) => {
      trouble(error.status ? `Not updating. ${error.message}` : STALE);
    });
    clearTimeout(timer);
    if (!summary || ticket < heard) return; // a slow answer must not undo a newer one
    trouble("");
    heard = ticket;
    onSummary(summary);
    announce();
  }

  // A refusal stays until it is dismissed, or the next switch works.
  function refuse(text) {
    byId("refusal").hidden = !text;
    setText(byId("refusal-text"), text);
  }

  async function throwSwitch(name, on) {
    try {
      await setSwitch(`${address}/switches`, name, on);
    } catch (error) {
      refuse(`That did not work. ${error.message}`);
      return;
    }
    refuse("");
    await refresh();
  }

  byId("dismiss").addEventListener("click", () => refuse(""));
  (async () => {
    for (; ; await pause(INTERVAL)) await refresh().catch(console.error);
  })();
  return { refresh, throwSwitch, first };
}

// Marks wait on this device until the server has them, so a reload or a lost connection loses none.
import { pause } from "./dom.js";
import { ask } from "./server.js";
import { storage } from "./storage.js";
import { headers } from "./teacher-server.js";

const RETRY = 2000;
const REFUSED_FOR_GOOD = [400, 404];

// `onChange` hears how many wait, and of any error that holds them up. `onRefused` hears of one that never will be saved.
export function createQueue(address, { onChange, onRefused }) {
  const prefix = `mark:${address}:`;
  const names = () => storage.names(prefix);
  let sending = null;

  async function sendOne(name) {
    const change = storage.get(name);
    try {
      if (change) await ask(`${address}/${change.script}/answer`, { headers, body: change });
    } catch (error) {
      if (!REFUSED_FOR_GOOD.includes(error.status)) {
        onChange(names().length, error);
        return pause(RETRY);
      }
      onRefused(change, error);
    }
    if (JSON.stringify(storage.get(name)) === JSON.stringify(change)) storage.remove(name);
  }

  async function sendAll() {
    while (names().length) await sendOne(names()[0]);
  }

  function flush() {
    sending ??= sendAll().then(() => {
      sending = null;
      return names().length ? flush() : onChange(0);
    });
    return sending;
  }

  return {
    flush,
    unsent: () => names().map(storage.get).filter(Boolean),
    add(change) {
      const name = `${prefix}${change.script}:${change.question}`;
      storage.set(name, { ...storage.get(name), ...change });
      if (!sending) onChange(names().length);
      flush();
    },
  };
}

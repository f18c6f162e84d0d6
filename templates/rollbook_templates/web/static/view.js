// Where a student is on the page: the part, the way of entering it, a half-entered roll. A new lab starts afresh.
import { storage } from "./storage.js";

// `where` gives the name to keep it under, and a key for the lab.
export function createView(where) {
  function all() {
    const [name, lab] = where();
    const kept = storage.get(name);
    return kept?.lab === lab ? kept : { lab };
  }
  const get = (field) => all()[field];
  const set = (field, value) => storage.set(where()[0], { ...all(), [field]: value });
  return {
    get,
    set,
    getFor: (field, part) => get(field)?.[part.notation],
    setFor: (field, part, value) => set(field, { ...get(field), [part.notation]: value }),
  };
}

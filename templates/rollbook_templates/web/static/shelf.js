// Files that are not stored yet, kept through a reload. They go when the tab closes, since school computers are shared.
import { decoded } from "./outcome.js";

const PREFIX = "rollbook:upload:";
const LARGEST = 3_500_000; // a browser gives a tab about five million characters

function attempt(action, otherwise) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

const keys = (start) => attempt(() => Object.keys(sessionStorage), []).filter((key) => key.startsWith(start)).sort();
const drop = (key) => attempt(() => sessionStorage.removeItem(key));

export class Shelf {
  constructor(owner) {
    this.start = `${PREFIX}${owner}:`;
  }

  // Says whether there was room.
  put({ id, file, base64, ...rest }) {
    if (base64 === null) return false;
    const kept = JSON.stringify({ id, name: file.name, base64, ...rest });
    return attempt(() => !sessionStorage.setItem(this.start + id, kept), false);
  }

  remove(id) {
    drop(this.start + id);
  }

  all() {
    const restored = ({ name, ...kept }) => ({ ...kept, file: new File([decoded(kept.base64)], name) });
    return keys(this.start).flatMap((key) => attempt(() => [restored(JSON.parse(sessionStorage.getItem(key)))], []));
  }
}

// Null if the file is too large to keep, or cannot be read.
export function encoded(file) {
  if (file.size > LARGEST) return null;
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result === null ? null : (reader.result.split(";base64,")[1] ?? ""));
    reader.readAsDataURL(file);
  });
}

addEventListener("submit", ({ target }) => /\/(sign-out|erase)$/.test(target.action) && keys(PREFIX).forEach(drop));

// One student's place on this device: their token, their saved rolls, and the queue of what is not yet saved.
// Each queued entry is stored under its own name, so that two tabs can never overwrite each other's.
import { last } from "./dom.js";
import { randomKey, storage } from "./storage.js";

const MOVED = ["seat", "refused", "claims", "words", "notice", "view"];

export const bearer = (token) => ({ Authorization: `Bearer ${token}` });

// `pass` is the personal code that opened it, if one did.
export function takeSeat(token, status, pass) {
  storage.set(`seat:${status.seat}`, { token, status, pass, joined: Date.now() });
  if (status.student) storage.set("current", status.seat);
}

export const knownSeats = () => storage.names("seat:").map(storage.get).filter(Boolean).sort((a, b) => b.joined - a.joined);

export class Seat {
  constructor(id) {
    this.id = id;
  }

  get record() {
    return storage.get(`seat:${this.id}`);
  }

  get status() {
    return this.record.status;
  }

  // On a shared device, an earlier student's seat opens only when they give their name again.
  get isOpen() {
    return Boolean(this.record) && (!this.status.student || [null, this.id].includes(storage.get("current")));
  }

  // The server sends the lab only when it has changed.
  set status(sent) {
    if (!this.record || (!sent.lab && sent.lab_key !== this.status.lab_key)) return;
    const [old, status, hadRolls] = [this.status, { lab: this.status.lab, ...sent }, this.rolls.length > 0];
    if (status.seat !== this.id) this.moveTo(status.seat);
    storage.set(`seat:${this.id}`, { ...this.record, status });
    if (!old.lab || String(Object.keys(old.parts)) === String(Object.keys(status.parts))) return;
    const kept = hadRolls ? " Your earlier rolls are kept, but do not count." : "";
    const others = this.refused.filter((message) => message !== storage.get(`notice:${this.id}`));
    storage.set(`notice:${this.id}`, `Your class has changed to ${status.lab.title}.${kept}`);
    this.refused = [...others, storage.get(`notice:${this.id}`)];
  }

  // The server has given this device another recording: the class's dice changed, or a file replaced the old one.
  moveTo(id) {
    const next = new Seat(id);
    for (const entry of this.queue) storage.set(next.nameOf(entry), entry);
    for (const part of MOVED) storage.set(`${part}:${id}`, storage.get(`${part}:${this.id}`));
    if (storage.get("current") === this.id) storage.set("current", id);
    this.forget();
    this.id = id;
  }

  get saved() {
    return storage.get(`saved:${this.id}`) ?? [];
  }

  set saved(rolls) {
    storage.set(`saved:${this.id}`, rolls);
  }

  get refused() {
    return storage.get(`refused:${this.id}`) ?? [];
  }

  set refused(messages) {
    storage.set(`refused:${this.id}`, messages);
  }

  // By part, the predictions that the server has not yet confirmed. They are sent before any roll.
  get claims() {
    return storage.get(`claims:${this.id}`) ?? {};
  }

  set claims(claims) {
    storage.set(`claims:${this.id}`, claims);
  }

  get hasClaims() {
    return Object.keys(this.claims).length > 0;
  }

  get queue() {
    return storage.names(`queue:${this.id}:`).map(storage.get).filter(Boolean);
  }

  // The rolls as they will stand once the queue is saved.
  get rolls() {
    return withEntries(this.saved, this.queue, { waiting: true });
  }

  enqueue(entry) {
    const place = Math.max(Date.now(), (last(this.queue)?.place ?? 0) + 1); // in order, even if the clock goes back
    const queued = { ...entry, key: randomKey(), place };
    storage.set(this.nameOf(queued), queued);
  }

  acknowledge(entries) {
    // Another tab may have acknowledged these already, and undone one since.
    const stillQueued = entries.filter((entry) => storage.get(this.nameOf(entry)));
    this.saved = withEntries(this.saved, stillQueued, {});
    for (const entry of entries) storage.remove(this.nameOf(entry));
  }

  refuse(entry, reason) {
    const what = entry.undo ? "An undo" : entry.virtual ? "A virtual roll" : `The result ${entry.shown ?? entry.total}`;
    this.refused = [...this.refused, `${what} was not saved. ${reason}`];
    storage.remove(this.nameOf(entry));
  }

  forget() {
    for (const entry of this.queue) storage.remove(this.nameOf(entry));
    for (const part of [...MOVED, "saved"]) storage.remove(`${part}:${this.id}`);
  }

  nameOf({ place, key }) {
    return `queue:${this.id}:${String(place).padStart(15, "0")}:${key}`;
  }
}

function withEntries(saved, entries, mark) {
  const rolls = new Map(saved.map((roll, index) => [roll.key ?? index, roll]));
  for (const { key, undo, total, faces, dice } of entries) {
    if (undo) rolls.delete(undo);
    else if (!rolls.has(key)) rolls.set(key, { key, total, faces, dice, ...mark });
  }
  return [...rolls.values()];
}

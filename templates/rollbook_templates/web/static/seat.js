// One student's place on this device: their token, their saved rolls, and the queue of what is not yet saved.
// Each queued entry is stored under its own name, so that two tabs can never overwrite each other's.
import { randomKey, storage } from "./storage.js";

export const bearer = (token) => ({ Authorization: `Bearer ${token}` });

export const takeSeat = (token, status) => storage.set(`seat:${status.seat}`, { token, status, joined: Date.now() });

export const knownSeats = () => storage.names("seat:").map(storage.get).sort((a, b) => b.joined - a.joined);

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

  set status(status) {
    if (!this.record) return;
    if (status.seat !== this.id) this.moveTo(status);
    else storage.set(`seat:${this.id}`, { ...this.record, status });
  }

  // The server has given this device another recording: the class's dice changed, or a file replaced the old one.
  moveTo(status) {
    const { record, queue, refused } = this;
    const [words, dice] = [storage.get(`words:${this.id}`), status.dice.notation];
    const next = new Seat(status.seat);
    takeSeat(record.token, status);
    for (const entry of queue) storage.set(next.nameOf(entry), entry);
    if (words) storage.set(`words:${next.id}`, words);
    const old = record.status.dice.notation;
    const others = refused.filter((message) => message !== storage.get(`notice:${this.id}`));
    const notice = old === dice ? null : `Your class now rolls ${dice}. Your rolls of ${old} are kept, but do not count.`;
    next.refused = notice ? [...others, notice] : refused;
    storage.set(`notice:${next.id}`, notice);
    this.forget();
    this.id = next.id;
    history.replaceState(null, "", `#${this.id}`);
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

  // A prediction that the server has not yet confirmed, or null. It is sent before any roll.
  get claim() {
    return storage.get(`claim:${this.id}`);
  }

  set claim(claim) {
    storage.set(`claim:${this.id}`, claim);
  }

  get queue() {
    return storage.names(`queue:${this.id}:`).map(storage.get).filter(Boolean);
  }

  // The rolls as they will stand once the queue is saved.
  get rolls() {
    return withEntries(this.saved, this.queue, { waiting: true });
  }

  enqueue(entry) {
    const place = Math.max(Date.now(), (this.queue.at(-1)?.place ?? 0) + 1); // in order, even if the clock goes back
    const queued = { ...entry, key: randomKey(), place, dice: this.status.dice.notation };
    storage.set(this.nameOf(queued), queued);
  }

  acknowledge(entries) {
    // Another tab may have acknowledged these already, and undone one since.
    const stillQueued = entries.filter((entry) => storage.get(this.nameOf(entry)));
    this.saved = withEntries(this.saved, stillQueued, {});
    for (const entry of entries) storage.remove(this.nameOf(entry));
  }

  refuse(entry, reason) {
    const what = entry.undo ? "An undo" : entry.virtual ? "A virtual roll" : `The roll ${entry.faces?.join(" ") ?? entry.total}`;
    this.refused = [...this.refused, `${what} was not saved. ${reason}`];
    storage.remove(this.nameOf(entry));
  }

  forget() {
    for (const entry of this.queue) storage.remove(this.nameOf(entry));
    for (const part of ["seat", "saved", "refused", "claim", "words", "notice"]) storage.remove(`${part}:${this.id}`);
  }

  nameOf({ place, key }) {
    return `queue:${this.id}:${String(place).padStart(15, "0")}:${key}`;
  }
}

function withEntries(saved, entries, mark) {
  const rolls = new Map(saved.map((roll, index) => [roll.key ?? index, roll]));
  for (const { key, undo, total, faces } of entries) {
    if (undo) rolls.delete(undo);
    else if (!rolls.has(key)) rolls.set(key, { key, total, faces, ...mark });
  }
  return [...rolls.values()];
}

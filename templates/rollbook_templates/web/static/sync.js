// Sends a seat's queue, oldest first, until the server has it all. Nothing leaves the queue without an answer.
import { last } from "./dom.js";
import { bearer } from "./seat.js";
import { ask } from "./server.js";

const BATCH = 200;
const RETRY = 1500;
const IDLE = 3000;

export class Sync {
  constructor(seat, onChange) {
    Object.assign(this, { seat, onChange, trouble: null, stale: true, running: false, timer: null, checked: 0 });
  }

  start() {
    addEventListener("online", () => this.now());
    document.addEventListener("visibilitychange", () => this.now());
    this.now();
  }

  askStatus() {
    return this.ask(`/api/me?lab=${this.seat.status.lab_key ?? ""}`);
  }

  savedOf(dice) {
    return this.seat.saved.filter((roll) => roll.dice === dice).length;
  }

  ask(address, body) {
    return ask(address, { headers: bearer(this.seat.record.token), body });
  }

  async now(checkStatus = true) {
    if (this.running || !this.seat.record) return;
    clearTimeout(this.timer);
    this.running = true;
    try {
      await this.sendPrediction();
      await this.sendQueue();
      const isDue = Date.now() - this.checked > 5 * IDLE; // or steady tapping would never learn of a change
      if (checkStatus || isDue || this.stale || this.trouble) await this.catchUp();
      this.trouble = null;
    } catch (error) {
      this.trouble = error;
    }
    this.running = false;
    const wait = this.trouble ? RETRY : this.seat.queue.length || this.seat.hasClaims ? 0 : IDLE;
    this.timer = setTimeout(() => this.now(), wait * (1 + Math.random() / 3));
    this.onChange();
  }

  async sendPrediction() {
    while (this.seat.hasClaims) {
      const [[dice, claim]] = Object.entries(this.seat.claims);
      try {
        this.seat.status = await this.ask("/api/prediction", { claim, dice });
      } catch (error) {
        if (![400, 409].includes(error.status)) throw error;
        const status = await this.ask("/api/me");
        if (!status.open) throw error; // it waits, as rolls do
        const isStored = (status.parts[dice]?.prediction ?? "") === claim; // by another tab
        if (!isStored) this.seat.refused = [...this.seat.refused, `Your prediction was not saved. ${error.message}`];
        this.stale = true;
      }
      const { [dice]: latest, ...others } = this.seat.claims;
      if (latest === claim) this.seat.claims = others;
    }
  }

  async sendQueue() {
    for (let batch; !this.seat.hasClaims && (batch = this.seat.queue.slice(0, BATCH)).length; this.onChange()) {
      try {
        const { n } = await this.ask("/api/rolls", { rolls: batch.map(asSent) });
        if (!Number.isInteger(n)) throw new Error("That answer was not Rollbook's.");
        this.seat.acknowledge(batch);
        // Only the server knows what virtual dice showed.
        this.stale ||= n !== this.savedOf(last(batch).dice) || batch.some((entry) => entry.virtual);
        this.stale ||= this.seat.status.other_sessions.length > 0; // these may turn out to repeat a partner's
      } catch (error) {
        const refused = batch.find((entry) => entry.key === error.key);
        if (!refused) throw error;
        this.seat.refuse(refused, error.message);
        this.stale = true;
      }
    }
  }

  // Learn what changed elsewhere: recording closed, a roll corrected by the teacher.
  async catchUp() {
    const status = await this.askStatus();
    const { corrections } = this.seat.status;
    this.checked = Date.now();
    this.seat.status = status;
    this.stale ||= Boolean(status.lab) || status.corrections !== corrections;
    this.stale ||= Object.entries(status.recordings).some(([dice, { n }]) => n !== this.savedOf(dice));
    if (!this.stale) return;
    const before = JSON.stringify(this.seat.saved);
    const { rolls } = await this.ask("/api/rolls");
    if (JSON.stringify(this.seat.saved) !== before) return; // another tab has saved more since
    this.seat.saved = rolls;
    this.stale = false;
  }
}

function asSent({ key, faces, total, undo, virtual, dice }) {
  return faces ? { key, faces, dice } : { key, total, undo, virtual, dice };
}

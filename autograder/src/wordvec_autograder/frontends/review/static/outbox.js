// Marks on their way to the record. Each stays in the browser's storage, and is sent again and
// again, until the server has it or refuses it.

import { call, token } from "./api.js";

const PREFIX = `wordvec-${token.slice(0, 8)}-`;
const RETRY_MILLISECONDS = 1000;

export class Outbox {
  waiting = [];
  refused = [];
  failure = "";
  #sending = false;
  #last = 0;

  // `onSaved` gets each mark with the numbers that the record gave it.
  constructor(onChange, onSaved) {
    Object.assign(this, { onChange, onSaved });
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    this.waiting = keys.sort().map((key) => ({ key, mark: JSON.parse(localStorage[key]) }));
  }

  add(mark) {
    this.#last = Math.max(Date.now(), this.#last + 1);
    const entry = { key: `${PREFIX}${this.#last}-${crypto.randomUUID()}`, mark };
    this.waiting.push(entry);
    this.send();
    store(entry);
  }

  discard(entry) {
    this.refused = this.refused.filter((other) => other !== entry);
    localStorage.removeItem(entry.key);
    this.onChange();
  }

  // Once everything has been sent, or sending has failed.
  async settled() {
    while (this.waiting.length && !this.failure)
      await new Promise((resume) => setTimeout(resume, 10));
  }

  async send() {
    if (this.#sending) return;
    this.#sending = true;
    while (this.waiting.length) {
      try {
        this.#saved(await call("mark", {}, this.waiting[0].mark));
        this.failure = "";
      } catch (error) {
        this.failure = error.refused ? "" : error.message;
        if (error.refused) this.refused.push({ ...this.waiting.shift(), cause: error.message });
      }
      this.onChange();
      if (this.failure) await new Promise((resume) => setTimeout(resume, RETRY_MILLISECONDS));
    }
    this.#sending = false;
  }

  #saved(numbers) {
    const { key, mark } = this.waiting.shift();
    // A later edit in this tab replaces this one, and is no second opinion.
    for (const later of this.waiting.filter((entry) => overlap(entry.mark, mark))) {
      later.mark.seen = [...later.mark.seen, ...numbers];
      store(later);
    }
    localStorage.removeItem(key);
    this.onSaved(mark, numbers);
  }
}

export function overlap(one, other) {
  return one.cell === other.cell && !new Set(one.students).isDisjointFrom(new Set(other.students));
}

function store({ key, mark }) {
  localStorage[key] = JSON.stringify(mark);
}

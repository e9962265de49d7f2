// One question across the class: the server's rows, with this tab's newer marks laid over them.

import { call } from "./api.js";
import { total } from "./scores.js";

export class ClassQuestion {
  #request = 0;
  // Marks that the server has taken since the rows were asked for.
  #saved = [];

  constructor(outbox) {
    this.outbox = outbox;
  }

  // False if a later call has overtaken this one.
  async load(cell, marker) {
    const request = ++this.#request;
    const known = [...this.#saved];
    const { question, cells, version } = await call("question", { cell, marker });
    if (request !== this.#request) return false;
    Object.assign(this, { question, cells, version });
    this.#saved = this.#saved.filter((entry) => !known.includes(entry));
    return true;
  }

  saved(mark, numbers) {
    this.#saved.push({ mark, numbers });
  }

  get rows() {
    const rows = new Map(this.question.rows.map((row) => [row.student, row]));
    for (const { mark, numbers = [] } of [...this.#saved, ...this.outbox.waiting]) {
      if (mark.cell !== this.question.name) continue;
      const given = { ...mark, points: total(mark, this.question) };
      for (const student of mark.students) {
        const row = rows.get(student);
        if (row?.subject !== mark.subject) continue;
        const left = given.points === null && !row.blank && row.automatic === null;
        // Only the marks that the marker saw: one that has come since is not theirs to replace.
        const seen = [...mark.seen, ...numbers];
        rows.set(student, { ...row, mark: given, doubt: null, standing: [given], seen, left });
      }
    }
    return [...rows.values()];
  }

  // Each line of the comments so far, the most used first.
  get comments() {
    const lines = this.rows.flatMap((row) => row.mark?.comment.split("\n") ?? []).filter(Boolean);
    const alike = [...Map.groupBy(lines, (line) => line).values()];
    return alike.sort((a, b) => b.length - a.length).map(([line]) => line);
  }

  // Identical answers that are marked alike are one stack, which is marked once.
  get stacks() {
    const essence = (m) => m && [m.points, m.items, m.extra_credit, m.comment, m.marker];
    const likeness = (row) => {
      // What changed in a resubmission is that student's alone.
      const own = row.doubt === "changed-since-marked" && row.student;
      return JSON.stringify([row.key, own, essence(row.mark), row.standing.map(essence)]);
    };
    return [...Map.groupBy(this.rows, likeness).values()];
  }
}

// The mark of the answer that is open: its rubric, score and comment, and other markers' marks.

import { button, byId, element, fill, html } from "./dom.js";
import { parse, shown, signed, tickedPoints, total, withinRange } from "./scores.js";

const EMPTY = { typed: null, items: [], extra_credit: null, comment: "" };
const COMMENTS_SHOWN = 6;
const BOXES = ["score", "extra", "comment"];

export class MarkPanel {
  // The boxes that hold typing which is not yet part of the mark.
  edited = new Set();
  #open = null;
  // The other markers' marks that this one has chosen to replace. Any later one locks it again.
  #overruled = null;
  // What the mark was before each change since this answer was opened.
  #earlier = [];

  constructor(save, onTyping) {
    Object.assign(this, { save, onTyping });
    for (const id of BOXES) byId(id).oninput = () => this.#typing(id);
    // What is typed to find an earlier comment is not saved on the way to it.
    byId("comments").onmousedown = (event) => event.preventDefault();
    byId("mark").addEventListener("focusout", ({ relatedTarget }) => {
      if (!relatedTarget?.closest("#comments")) this.commit();
    });
    byId("full").onclick = () => this.fullMarks();
    byId("zero").onclick = () => this.zero();
    byId("clear").onclick = () => this.#change(EMPTY, Boolean(this.#open.row.doubt));
  }

  // `twin` is the mark of an identical answer. With no `row`, there is nothing to mark.
  show(question, row, { marker, twin, comments } = {}) {
    if (!row) {
      this.#overruled = null;
      this.#open = null;
      this.#earlier = [];
      if (document.activeElement.closest("#mark")) document.activeElement.blur();
      byId("mark").disabled = true;
      byId("others").hidden = true;
      return;
    }
    const isOld = row.doubt === "changed-since-marked";
    const { typed, items, extra_credit, comment } = row.mark && !isOld ? row.mark : EMPTY;
    const mark = { typed, items, extra_credit, comment };
    const offer = isOld ? row.mark : row.left && !row.mark && twin;
    const others = row.standing.filter((m) => m.marker !== marker || row.doubt === "marks-differ");
    const locked = others.length > 0 && JSON.stringify(row.standing) !== this.#overruled;
    this.#open = { question, row, mark, offer, locked, comments };
    this.#render();
  }

  get isReady() {
    return this.#open !== null && !this.#open.locked;
  }

  undo() {
    const mark = this.#earlier.pop();
    if (mark) this.save({ ...mark, overrule: this.#overruled !== null });
  }

  tick(index) {
    this.dropInvalid();
    const { question, mark } = this.#open ?? {};
    const item = question?.rubric[index];
    if (!item) return;
    const wanted = new Set(mark.items).symmetricDifference(new Set([item.id]));
    const items = question.rubric.map(({ id }) => id).filter((id) => wanted.has(id));
    // Items start from a task's automatic score; else from 0, or full marks if all are deductions.
    const { automatic } = this.#open.row;
    const start =
      automatic ?? (question.rubric.every((each) => each.points <= 0) ? question.out_of : null);
    let { typed } = mark;
    if (!mark.items.length) typed = item.points > 0 ? start : (typed ?? start);
    if (!items.length && typed !== null)
      typed = typed === automatic ? null : withinRange(typed, question);
    this.#change({ items, typed });
  }

  fullMarks() {
    if (!this.#open) return;
    const { question } = this.#open;
    const items = question.rubric.filter((item) => item.points > 0).map((item) => item.id);
    const addsUp = shown(tickedPoints({ items }, question)) === shown(question.out_of);
    this.#change(
      addsUp && items.length ? { items, typed: null } : { items: [], typed: question.out_of },
    );
  }

  zero() {
    this.#change({ items: [], typed: 0 });
  }

  accept() {
    if (this.#open?.offer) this.#adopt(this.#open.offer);
  }

  // Makes what was typed part of the mark. False if a box holds what is not a valid number.
  commit() {
    if (!this.edited.size || !this.#open) return true;
    const { question, mark } = this.#open;
    const change = {};
    for (const id of [...this.edited]) {
      const text = byId(id).value.trim();
      const value = text ? parse(text, 0, question.out_of) : null;
      if (id === "comment") change.comment = text;
      else if (Number.isNaN(value)) continue;
      else if (id === "extra") change.extra_credit = value;
      else if (value === null) Object.assign(change, { items: [], typed: null });
      else change.typed = Number((value - tickedPoints(mark, question)).toFixed(6));
      this.edited.delete(id);
    }
    const advice = `Type a number from 0 to ${shown(question.out_of)}, or press Esc.`;
    byId("invalid").textContent = this.edited.size ? `Not saved. ${advice}` : "";
    this.#store(change);
    this.onTyping();
    return !this.edited.size;
  }

  dropInvalid() {
    this.commit();
    this.edited.clear();
    byId("invalid").textContent = "";
    this.onTyping();
  }

  #typing(id) {
    this.edited.add(id);
    this.#renderComments();
    this.onTyping();
  }

  #change(change, evenIfSame = false) {
    this.dropInvalid();
    this.#store(change, evenIfSame);
  }

  #store(change, evenIfSame = false) {
    if (!this.isReady) return;
    const mark = { ...this.#open.mark, ...change };
    if (!evenIfSame && JSON.stringify(mark) === JSON.stringify(this.#open.mark)) return;
    // Going back from a doubt would settle it, so that is no undo.
    if (!this.#open.row.doubt) this.#earlier.push(this.#open.mark);
    this.save({ ...mark, overrule: this.#overruled !== null });
  }

  #adopt({ points, items, extra_credit, comment }) {
    const { question } = this.#open;
    const kept = items.filter((id) => question.rubric.some((item) => item.id === id));
    const rest = points === null ? null : points - tickedPoints({ items: kept }, question);
    const typed = kept.length && shown(rest) === "0" ? null : rest;
    this.#store({ typed, items: kept, extra_credit, comment }, true);
  }

  #unlock() {
    this.#overruled = JSON.stringify(this.#open.row.standing);
    this.#open.locked = false;
    this.#render();
  }

  #render() {
    const { question, row, mark, locked } = this.#open;
    const points = total(mark, question);
    byId("mark").disabled = locked;
    fill(
      byId("rubric"),
      [question.name, question.rubric.map((i) => [i.id, i.text, i.points])],
      () =>
        question.rubric.map((item, index) => {
          const box = element("input", { type: "checkbox", onchange: () => this.tick(index) });
          const key = element("kbd", { className: index < 9 ? "" : "none" }, String(index + 1));
          const worth = element("b", {}, signed(item.points));
          return element("li", {}, element("label", {}, box, key, worth, html(item.html)));
        }),
    );
    byId("rubric")
      .querySelectorAll("input")
      .forEach((box, index) => {
        box.checked = mark.items.includes(question.rubric[index].id);
      });
    const values = [points, mark.extra_credit].map((n) => (n === null ? "" : shown(n)));
    [...values, mark.comment].forEach((value, index) => {
      const box = byId(BOXES[index]);
      if (!this.edited.has(box.id) && box.value !== value) box.value = value;
    });
    byId("score").placeholder = row.blank
      ? "0"
      : row.automatic === null
        ? ""
        : shown(row.automatic);
    byId("out-of").textContent = `of ${shown(question.out_of)}`;
    byId("sum").textContent =
      mark.items.length && mark.typed
        ? `Items ${signed(tickedPoints(mark, question))}, and ${signed(mark.typed)} beside them.`
        : "";
    this.#renderComments();
    this.#renderOthers();
  }

  // The earlier comments that are not in the box. While one is typed, those that fit its last line.
  #renderComments() {
    if (!this.#open) return;
    const own = byId("comment").value;
    const fits = (text) => !own.includes(text) && text.toLowerCase().includes(this.#search());
    const comments = this.#open.comments.filter(fits).slice(0, COMMENTS_SHOWN);
    fill(byId("comments"), comments, () =>
      comments.map((text) => button(() => this.#reuse(text), text)),
    );
  }

  #search() {
    const lastLine = byId("comment").value.split("\n").at(-1);
    return this.edited.has("comment") ? lastLine.trim().toLowerCase() : "";
  }

  #reuse(text) {
    const lines = byId("comment").value.split("\n");
    byId("comment").value = [...(this.#search() ? lines.slice(0, -1) : lines), text].join("\n");
    this.edited.add("comment");
    this.commit();
    document.activeElement.blur();
  }

  #renderOthers() {
    const { question, row, offer, locked } = this.#open;
    const line = (mark, action) => {
      const score =
        mark.points === null ? "no score" : `${shown(mark.points)} of ${shown(question.out_of)}`;
      const extra = mark.extra_credit ? `, extra credit ${shown(mark.extra_credit)}` : "";
      const said = mark.comment && element("q", {}, mark.comment);
      return element(
        "p",
        {},
        element("b", {}, `${mark.marker || "A marker"}: ${score}${extra} `),
        said,
        action,
      );
    };
    const settle = (mark) => () => {
      this.#unlock();
      this.#adopt(mark);
    };
    const differ = row.doubt === "marks-differ";
    byId("others").hidden = !(offer || locked || differ);
    byId("others").className = differ || offer ? "notice" : "notice calm";
    fill(
      byId("others"),
      [row.student, question.out_of, row.standing, offer, locked, differ],
      () => {
        if (offer) {
          const why = row.doubt
            ? "The earlier work had this mark."
            : "An identical answer has this mark.";
          return [
            why,
            line(offer),
            button(() => this.accept(), "Give this mark ", element("kbd", {}, "a")),
          ];
        }
        return [
          differ && "These marks differ, so the grade is held.",
          ...row.standing.map((mark) =>
            line(mark, differ && button(settle(mark), "Use this mark")),
          ),
          locked && button(() => this.#unlock(), differ ? "Give another mark" : "Change this mark"),
        ];
      },
    );
  }
}

// One student's work: fetched ahead of time, and shown.

import { call } from "./api.js";
import { byId, element, fill, html } from "./dom.js";

const KEPT = 8;
const fetched = new Map();
let pdfAddresses = [];

export function fetchWork(cell, row) {
  const key = JSON.stringify([cell, row.student, row.key, row.doubt]);
  const work = fetched.get(key) ?? call("work", { cell, student: row.student });
  fetched.delete(key);
  fetched.set(key, work);
  if (fetched.size > KEPT) fetched.delete(fetched.keys().next().value);
  const forget = () => fetched.delete(key);
  work.then(({ subject }) => subject === row.subject || forget(), forget);
  return work;
}

export function showQuestion({ wording, model, is_task: isTask }) {
  fill(byId("wording"), wording, () => [html(wording)]);
  fill(byId("model"), model, () => [html(model)]);
  if (byId("wording-box").hidden !== isTask) byId("code-box").open = isTask;
  byId("wording-box").hidden = byId("model-box").hidden = isTask;
}

export function showWork(work, row, cell) {
  pdfAddresses.forEach(URL.revokeObjectURL);
  pdfAddresses = [];
  const nothing = row.blank
    ? "Blank. It has 0 points, and needs no mark."
    : "The answer cell is blank.";
  const parts = [
    ...work.notes.map((note) => element("p", { className: "notice" }, note)),
    work.answer ? html(work.answer, "answer") : element("p", { className: "answer soft" }, nothing),
    work.changes && changes(work.changes),
    work.loose_text && box(["Elsewhere in the notebook"], html(work.loose_text, "answer")),
    ...work.documents.map(sentDocument),
  ];
  byId("shown").replaceChildren(...parts.filter(Boolean));
  const files = work.code.map((file) => [element("h3", {}, file.name), html(file.html)]);
  byId("code").replaceChildren(...files.flat());
  const task = [...byId("code").querySelectorAll(".nf")].find((name) => name.textContent === cell);
  task?.closest("#code > div").scrollTo(0, task.offsetTop - 8);
}

export function showNoWork(message) {
  byId("shown").replaceChildren(element("p", { className: "answer soft" }, message));
  byId("code").replaceChildren();
}

function box(title, ...contents) {
  return element("details", { open: true }, element("summary", {}, ...title), ...contents);
}

function changes({ html: difference, remark }) {
  const parts = [remark && element("p", {}, remark), difference && html(difference, "changes")];
  return box(["What has changed since it was marked"], ...parts);
}

function sentDocument({ name, pdf, html: shown }, index) {
  const title = [`Document ${index + 1} `, element("span", { className: "name" }, name)];
  if (!pdf) return box(title, html(shown));
  const address = URL.createObjectURL(
    new Blob([Uint8Array.fromBase64(pdf)], { type: "application/pdf" }),
  );
  pdfAddresses.push(address);
  const frame = element("iframe", { src: `${address}#navpanes=0&view=FitH`, title: "The PDF" });
  frame.onmouseleave = () => frame.blur(); // it keeps the keys while it has the focus
  return box(title, frame);
}

// Which answer is open, moving between answers, and keeping up with the other markers.

import { call } from "./api.js";
import { ClassQuestion } from "./class.js";
import { byId } from "./dom.js";
import { listenToKeys } from "./keys.js";
import { MarkPanel } from "./mark.js";
import { passesFilter, showClass, showNames } from "./menus.js";
import { Outbox, overlap } from "./outbox.js";
import { editRubric } from "./rubric-editor.js";
import { showStatus } from "./status.js";
import { fetchWork, showNoWork, showQuestion, showWork } from "./work.js";

const POLL_MILLISECONDS = 1500;

const outbox = new Outbox(render, onSaved);
const everyone = new ClassQuestion(outbox);
const panel = new MarkPanel(save, render);
let marker = "";
let offline = "";
// The question and the student that were last asked for, and a count of such moves.
let wanted = "";
let position = "";
let movement = 0;
// The answer on the screen: {question, stack, rows}. `rows` are those of `stack` that a mark is for.
// They stay the same people and the same work until the marker moves on, whatever the server says.
let open = null;

function save(mark) {
  const { question, rows } = open;
  const seen = [...new Set(rows.flatMap((row) => row.seen))];
  const students = rows.map((row) => row.student);
  outbox.add({ ...mark, cell: question.name, subject: rows[0].subject, students, marker, seen });
  open.rows = rows.map((row) => ({ ...row, mark, doubt: null, standing: [{ ...mark, marker }] }));
  render();
}

function onSaved(mark, numbers) {
  everyone.saved(mark, numbers);
  if (
    open &&
    overlap(mark, { cell: open.question.name, students: open.rows.map((row) => row.student) })
  )
    open.rows = open.rows.map((row) => ({ ...row, seen: [...row.seen, ...numbers] }));
}

function render() {
  showStatus(outbox, panel.edited.size > 0, offline);
  if (!everyone.question) return;
  const { question, stacks } = everyone;
  showClass(everyone, stacks);
  showQuestion(question);
  if (!open) return panel.show(question, null);

  const stack =
    stacks.find((each) => each.some((row) => row.student === open.rows[0].student)) ?? [];
  const now = new Map(stack.map((row) => [row.student, row]));
  const isCurrent = open.rows.every((row) => now.get(row.student)?.key === row.key);
  // Another marker's mark must not slip in under what is being typed: that would count as seen.
  if (isCurrent && !panel.edited.size) {
    open.rows = open.rows.map((row) => now.get(row.student));
    open.question = question;
  }
  byId("outdated").hidden = isCurrent;
  const listed = stacks.filter(([row]) => passesFilter(row, marker));
  byId("place").textContent = listed.includes(stack)
    ? `${listed.indexOf(stack) + 1} of ${listed.length}`
    : `${listed.length} listed`;
  const twin = stacks
    .flat()
    .find((row) => row.key === open.rows[0].key && row.mark && !row.left)?.mark;
  panel.show(open.question, open.rows[0], { marker, twin, comments: everyone.comments });
}

// Opens the stack that `student` is in: with `alone`, to mark only them.
async function openAnswer(student, alone = false) {
  const { question, stacks } = everyone;
  const stack = stacks.find((each) => each.some((row) => row.student === student));
  const mine = close(stack ? "Loading…" : "Nobody has sent any work.");
  if (!stack) return;
  const rows = alone ? stack.filter((row) => row.student === student) : stack;
  sessionStorage.position = position = student;
  let work;
  try {
    work = await fetchWork(question.name, rows[0]);
  } catch (error) {
    if (mine === movement) close(`This answer could not be loaded. ${error.message}`);
    return;
  }
  if (mine !== movement) return;
  if (work.subject !== rows[0].subject) return openCell(question.name, student); // just resubmitted
  open = { question, stack, rows };
  showWork(work, rows[0], question.name);
  byId("work").scrollTop = 0;
  showNames(stack, rows);
  render();
  const after = following(1);
  for (const [row] of [...after.filter(([each]) => each.left).slice(0, 2), ...after.slice(0, 1)])
    fetchWork(question.name, row);
}

// Nothing can be marked until the next answer is on the screen.
function close(message) {
  open = null;
  showNoWork(message);
  panel.show(everyone.question, null);
  showNames();
  return ++movement;
}

// The other stacks, onwards or backwards from the open one, round to it again.
function following(direction) {
  const stacks = direction > 0 ? everyone.stacks : everyone.stacks.toReversed();
  const at = stacks.findIndex((stack) => stack.some((row) => row.student === position));
  return [...stacks.slice(at + 1), ...stacks.slice(0, at + 1)];
}

// False if it failed, or if the marker has moved on meanwhile.
async function loadCell(cell) {
  const mine = close("Loading…");
  wanted = cell;
  try {
    await outbox.settled();
    // A poll can overtake this request, and is then for the same question.
    while (mine === movement && !(await everyone.load(cell, marker)));
  } catch (error) {
    if (mine === movement) close(`This question could not be loaded. ${error.message}`);
  }
  return mine === movement;
}

async function openCellWithWork() {
  if (!(await loadCell(wanted))) return;
  const cell = everyone.cells.find((each) => each.left);
  if (cell) openCell(cell.name);
  else close("Everything is marked. The arrow keys go through the answers again.");
}

async function openCell(cell, student = "", alone = true) {
  if (!(await loadCell(cell))) return;
  const { rows } = everyone;
  history.replaceState(null, "", `#${cell}`);
  const theirs = rows.find((row) => row.student === student);
  render();
  await openAnswer(
    (theirs ?? rows.find((row) => row.left) ?? rows[0])?.student,
    alone && Boolean(theirs),
  );
}

// What is typed is saved before anything moves, and what cannot be saved stops the move.
const ifSaved =
  (move) =>
  (...details) =>
    panel.commit() ? move(...details) : render();

const actions = {
  step: ifSaved((direction) => {
    if (wanted !== everyone.question?.name) return;
    const stack = following(direction).find(([row]) => passesFilter(row, marker));
    if (stack) openAnswer(stack[0].student);
    else render();
  }),
  nextLeft: ifSaved(() => {
    if (wanted !== everyone.question?.name) return;
    const stack = following(1).find(([row]) => row.left);
    if (stack) openAnswer(stack[0].student);
    else openCellWithWork();
  }),
  stepCell: ifSaved((direction) => {
    const names = everyone.cells.map((cell) => cell.name);
    openCell(names.at((names.indexOf(wanted) + direction) % names.length), position);
  }),
  toggleNames: () => byId("hide-names").click(),
};

async function poll() {
  try {
    if ((await call("version")) !== everyone.version) await everyone.load(wanted, marker);
    offline = "";
  } catch (error) {
    offline = error.message;
  }
  render();
  setTimeout(poll, POLL_MILLISECONDS);
}

function listen() {
  byId("previous").onclick = () => actions.step(-1);
  byId("next").onclick = () => actions.step(1);
  byId("next-left").onclick = () => actions.nextLeft();
  byId("reopen").onclick = ifSaved(() => openCell(wanted, position));
  byId("cell").onchange = ({ target: { value } }) => ifSaved(openCell)(value);
  byId("members").onchange = ({ target: { value } }) =>
    ifSaved(openAnswer)(value || position, Boolean(value));
  byId("hide-names").onchange = ({ target }) => {
    localStorage["wordvec-hide-names"] = target.checked;
    showNames(open?.stack, open?.rows);
  };
  byId("filter").onchange = () => actions.step(1);
  byId("find").onchange = ifSaved(({ target }) => {
    const text = target.value.trim().toLowerCase();
    const { rows } = everyone;
    const found = rows.filter((row) => row.label.toLowerCase().includes(text));
    const row =
      found.find((each) =>
        [each.student, each.label].some((name) => name.toLowerCase() === text),
      ) ??
      (found.length === 1 && found[0]);
    target.setCustomValidity(row || !text ? "" : `${found.length} students with work match that.`);
    if (!target.reportValidity() || !text) return;
    target.value = "";
    target.blur();
    openAnswer(row.student, true);
  });
  byId("marker").onchange = ifSaved(({ target }) => {
    target.value = localStorage[nameKey] = marker = target.value.trim() || marker;
    openCell(wanted, position);
  });
  byId("edit-rubric").onclick = ifSaved(() =>
    editRubric(everyone.question, marker, async () => {
      while (!(await everyone.load(wanted, marker)));
      render();
      return everyone.question;
    }),
  );
  addEventListener("beforeunload", (event) => {
    if (!panel.commit() || outbox.waiting.length) event.preventDefault();
  });
  listenToKeys(panel, actions);
}

const start = await call("start").catch((error) => {
  showStatus(outbox, false, `${error.message} Load this page again.`);
  throw error;
});
document.title = `Marking ${start.title}`;
// Someone who types their name on another marker's server keeps it, in this browser.
const nameKey = `wordvec-marker-${start.marker}`;
byId("marker").value = marker = localStorage[nameKey] ?? start.marker;
byId("hide-names").checked = localStorage["wordvec-hide-names"] === "true";
listen();
outbox.send();
const first = start.cells.find((cell) => `#${cell.name}` === location.hash);
const { name } = first ?? start.cells.find((cell) => cell.left) ?? start.cells[0];
await openCell(name, first && sessionStorage.position, false);
poll();

// The menus and counts around the answer.

import { byId, element, fill } from "./dom.js";

export function showClass({ question, cells }, stacks) {
  const rows = stacks.flat();
  const left = stacks.filter(([row]) => row.left);
  const distinct = left.length < left.flat().length ? `, ${left.length} distinct left` : "";
  byId("progress").textContent =
    `${rows.length - left.flat().length} of ${rows.length} done${distinct}`;

  fill(
    byId("cell"),
    cells.map((cell) => cell.name),
    () => cellOptions(cells),
  );
  for (const [index, cell] of cells.entries()) {
    const label = cell.left ? `${cell.title} (${cell.left} left)` : cell.title;
    if (byId("cell").options[index].text !== label) byId("cell").options[index].text = label;
  }
  if (byId("cell").value !== question.name) byId("cell").value = question.name;

  const labels = rows.map((row) => row.label).sort();
  fill(byId("students"), labels, () => labels.map((value) => element("option", { value })));
  const items = question.rubric.map((item, index) => [`With item ${index + 1}`, `item ${item.id}`]);
  const filters = [["All answers", ""], ["In doubt", "doubt"], ["Marked by me", "mine"], ...items];
  fill(byId("filter"), [question.name, filters], () => filters.map((pair) => new Option(...pair)));
}

function cellOptions(cells) {
  return [...Map.groupBy(cells, (cell) => cell.is_task)].map(([isTask, group]) => {
    const options = group.map((cell) => element("option", { value: cell.name }));
    return element(
      "optgroup",
      { label: isTask ? "Tasks, to overrule" : "Written questions" },
      ...options,
    );
  });
}

export function passesFilter(row, marker) {
  const { value } = byId("filter");
  if (value === "doubt") return row.doubt;
  if (value === "mine") return row.standing.some((mark) => mark.marker === marker);
  return !value || row.mark?.items.some((id) => value === `item ${id}`);
}

// `rows` are those of `stack` that a mark is for.
export function showNames(stack = [], rows = []) {
  const hidden = byId("hide-names").checked;
  document.body.classList.toggle("anonymous", hidden);
  byId("who").textContent = stack.length === 1 && !hidden ? stack[0].label : "";
  byId("members").hidden = stack.length < 2;
  byId("members").replaceChildren(
    new Option(`All ${stack.length} with this answer`, ""),
    ...stack.map(
      (row, index) => new Option(`Only ${hidden ? `number ${index + 1}` : row.label}`, row.student),
    ),
  );
  byId("members").value = rows.length === 1 ? rows[0].student : "";
}

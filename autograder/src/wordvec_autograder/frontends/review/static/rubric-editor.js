// The dialog in which rubric items are added, changed and removed.

import { call } from "./api.js";
import { button, byId, element } from "./dom.js";
import { parse, shown } from "./scores.js";

// `reload` gives the question as the server now has it.
export function editRubric(question, marker, reload) {
  const dialog = byId("rubric-editor");
  const say = (text, className = "") =>
    Object.assign(byId("editor-status"), { textContent: text, className });

  function itemForm(item) {
    const points = element("input", {
      value: item ? shown(item.points) : "",
      ariaLabel: "Points",
      placeholder: "Points",
    });
    const text = element("input", {
      value: item?.text ?? "",
      ariaLabel: "Item",
      placeholder: "A new item",
      maxLength: 1000,
    });
    const id = item?.id ?? crypto.randomUUID().slice(0, 8);

    async function send(removed) {
      const most = question.out_of;
      // Points that were scaled keep their digits unless they are retyped.
      const worth =
        item && points.value === shown(item.points)
          ? item.points
          : parse(points.value, -most, most);
      if (Number.isNaN(worth) || !text.value.trim())
        return say(
          `Not saved. An item needs words, and points from −${shown(most)} to ${shown(most)}.`,
          "error",
        );
      const was = item ? [item.text, item.points] : null;
      const edit = {
        cell: question.name,
        id,
        text: text.value.trim(),
        points: worth,
        out_of: most,
      };
      say("Saving…");
      try {
        await call("item", {}, { ...edit, marker, was, removed });
        say("Saved.");
      } catch (error) {
        say(`Not saved. ${error.message}`, "error");
        if (!error.refused) return;
      }
      question = await reload();
      const now = question.rubric.find((each) => each.id === id);
      if (now || item)
        form.replaceWith(...(now ? [itemForm(now)] : []), ...(item ? [] : [itemForm()]));
      dialog.querySelector("form:last-child input").focus();
    }

    const uses = item && element("span", { className: "soft" }, `given to ${item.uses}`);
    const remove =
      item &&
      Object.assign(
        button(() => send(true), "Remove"),
        { disabled: item.uses > 0 },
      );
    const form = element(
      "form",
      {},
      points,
      text,
      element("button", {}, item ? "Save" : "Add"),
      remove,
      uses,
    );
    form.oninput = () => {
      form.className = "edited";
      say("Not saved yet: press Enter.", "error");
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      send(false);
    };
    return form;
  }

  const mayClose = () =>
    !dialog.querySelector(".edited") || confirm("Close without saving the change?");
  dialog.oncancel = (event) => mayClose() || event.preventDefault();
  byId("editor-close").onclick = () => mayClose() && dialog.close();
  byId("editor-items").replaceChildren(...question.rubric.map(itemForm), itemForm());
  say("");
  dialog.showModal();
}

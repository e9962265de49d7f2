// Whether everything is saved, which is always on the screen.

import { button, byId, element, fill } from "./dom.js";

export function showStatus(outbox, isTyping, offline) {
  const { waiting, refused, failure } = outbox;
  const unsaved = refused.length + (failure ? waiting.length : 0);
  const [textContent, className] = unsaved
    ? [`Not saved: ${unsaved}`, "failed"]
    : isTyping
      ? ["Not saved yet", "busy"]
      : waiting.length
        ? ["Saving…", "busy"]
        : ["Saved", "saved"];
  if (byId("status").textContent !== textContent)
    Object.assign(byId("status"), { textContent, className });
  const trouble = failure
    ? `${failure} This browser keeps your marks, and goes on trying.`
    : offline;
  fill(byId("problems"), [trouble, refused.map((entry) => entry.key)], () => [
    trouble && element("p", {}, trouble),
    ...refused.map((entry) => {
      const { cell, students, comment } = entry.mark;
      const whose = element("span", { className: "name" }, ` of ${students.join(", ")}`);
      const text = [`A mark for ${cell}`, whose, ` was not saved. ${entry.cause} `];
      return element(
        "p",
        {},
        ...text,
        comment && element("q", {}, comment),
        button(() => outbox.discard(entry), "Dismiss"),
      );
    }),
  ]);
}

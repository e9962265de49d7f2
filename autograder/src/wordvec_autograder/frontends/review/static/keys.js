// The keyboard. The page lists these under "Keys".

import { byId } from "./dom.js";

const PAUSE_MILLISECONDS = 1200;

export function listenToKeys(panel, actions) {
  const type = (id) => {
    byId(id).focus();
    if (id === "score") byId(id).select();
  };
  const marking = {
    0: () => panel.zero(),
    f: () => panel.fullMarks(),
    a: () => panel.accept(),
    u: () => panel.undo(),
    s: () => type("score"),
    c: () => type("comment"),
  };
  for (let digit = 1; digit <= 9; digit++) marking[digit] = () => panel.tick(digit - 1);
  const keys = {
    ...marking,
    h: actions.toggleNames,
    q: () => actions.stepCell(1),
    Q: () => actions.stepCell(-1),
    Enter: actions.nextLeft,
    ArrowLeft: () => actions.step(-1),
    ArrowRight: () => actions.step(1),
  };

  // Once a key has been refused, so is the rest of that burst: it may be half a mark, or a comment.
  let ignoring = null;
  function ignore(yes) {
    clearTimeout(ignoring);
    ignoring = yes ? setTimeout(ignore, PAUSE_MILLISECONDS, false) : null;
    byId("ignored").hidden = !yes;
  }

  function inBox(event) {
    const { key, target, ctrlKey, metaKey } = event;
    const moves =
      key === "Enter" && (target.id === "comment" ? ctrlKey || metaKey : target.closest("#mark"));
    if (key === "Escape") panel.dropInvalid();
    if (key === "Escape" || (moves && panel.commit())) {
      event.preventDefault();
      target.blur();
      if (moves) actions.nextLeft();
    }
  }

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.isComposing || document.querySelector("dialog[open]")) return;
    if (target.matches("textarea, select, input:not([type=checkbox])")) return inBox(event);
    const activates = key === "Enter" && target.matches("button, summary, a");
    if (event.ctrlKey || event.metaKey || event.altKey || activates) return;
    if (key === "Escape" || key.startsWith("Arrow")) ignore(false);
    else if (ignoring || (Object.hasOwn(marking, key) && !panel.isReady)) return ignore(true);
    if (!Object.hasOwn(keys, key)) return;
    event.preventDefault();
    // A key that is held down may leaf through answers, and nothing else.
    if (!event.repeat || key.startsWith("Arrow")) keys[key]();
  });

  // Otherwise Enter would press again whatever was last clicked, and letters would go to a menu.
  const onClick = ({ detail, target }) => {
    ignore(false);
    if (detail && !target.closest("dialog")) target.closest("button, summary")?.blur();
  };
  addEventListener("click", onClick, true);
  addEventListener("change", ({ target }) => target.matches("select, #marker") && target.blur());
  byId("rubric-editor").onclose = () => document.activeElement.blur();
}

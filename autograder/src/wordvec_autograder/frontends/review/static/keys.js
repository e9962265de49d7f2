// The keyboard. The page lists these under "Keys".

import { byId } from "./dom.js";

export function listenToKeys(panel, actions) {
  const type = (id) => {
    byId(id).focus();
    if (id === "score") byId(id).select();
  };
  const keys = {
    0: () => panel.zero(),
    f: () => panel.fullMarks(),
    a: () => panel.accept(),
    s: () => type("score"),
    c: () => type("comment"),
    h: actions.toggleNames,
    q: () => actions.stepCell(1),
    Q: () => actions.stepCell(-1),
    Enter: actions.nextLeft,
    ArrowLeft: () => actions.step(-1),
    ArrowRight: () => actions.step(1),
  };
  for (let digit = 1; digit <= 9; digit++) keys[digit] = () => panel.tick(digit - 1);

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.isComposing || target.closest("dialog")) return;
    const command = event.ctrlKey || event.metaKey;
    if (target.matches("textarea, select, input:not([type=checkbox])")) {
      const moves = key === "Enter" && (target.id === "comment" ? command : target.closest("#mark"));
      if (key === "Escape") panel.dropInvalid();
      if (key === "Escape" || (moves && panel.commit())) {
        event.preventDefault();
        target.blur();
        if (moves) actions.nextLeft();
      }
      return;
    }
    const activates = key === "Enter" && target.matches("button, summary, a");
    if (command || event.altKey || activates || !Object.hasOwn(keys, key)) return;
    event.preventDefault();
    // A key that is held down may leaf through answers, and nothing else.
    if (!event.repeat || key.startsWith("Arrow")) keys[key]();
  });

  // Otherwise Enter would press again whatever was last clicked, and letters would go to a menu.
  addEventListener("click", ({ detail, target }) => detail && target.closest("button, summary")?.blur(), true);
  addEventListener("change", ({ target }) => target.matches("select, #marker") && target.blur());
}

// Making elements. A string child is always text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const button = (onclick, ...label) =>
  element("button", { type: "button", onclick }, ...label);

// Only for HTML that the server has escaped or cleaned.
export const html = (innerHTML, className = "") => element("div", { innerHTML, className });

// Leaves the children alone if they would not change, which keeps the focus and a click under way.
const filledWith = new WeakMap();
export function fill(parent, contents, make) {
  const key = JSON.stringify(contents);
  if (filledWith.get(parent) === key) return;
  filledWith.set(parent, key);
  parent.replaceChildren(...make().filter(Boolean));
}

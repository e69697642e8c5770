// Finding and making elements. Strings always become text nodes, so nothing that a customer typed is markup.

export const byId = (id) => document.getElementById(id);

export const bench = byId("bench");

export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

export const isPressed = (button) => button.getAttribute("aria-pressed") === "true";

export const setPressed = (button, pressed) => button.setAttribute("aria-pressed", pressed);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// Shows each problem of a refusal beside the part that it is about, and all of them beside the buttons.

import { reveal, unfold } from "./fields.js";

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

// A problem starts with its place: “criteria › 2 › label: ”, or in words, “Criterion 2: ”.
function locate(form, places, message) {
  const [start, ...rest] = message.split(": ");
  const steps = start.split(" › ");
  for (; rest.length && steps.length; steps.pop()) {
    const target = places.get(steps.join(" › "));
    if (target) return [target, rest.join(": ")];
  }
  const named = [...form.querySelectorAll("[role=group]")].filter((row) => row.getAttribute("aria-label") === start);
  return named.length === 1 && rest.length ? [named[0], rest.join(": ")] : [null, message];
}

function placeInWords(target) {
  const names = [target.labels?.[0]?.querySelector("span")?.textContent];
  for (let row = target.closest("[role=group]"); row; row = row.parentElement.closest("[role=group]")) {
    names.unshift(row.getAttribute("aria-label"));
  }
  return names.filter(Boolean).join(", ");
}

// Without `places` the problem is one of a file, and lies nowhere in the form.
export function describe(form, places, { message }) {
  const [target, text] = places.size ? locate(form, places, message) : [null, message];
  return { target, text, words: [target && placeInWords(target), text].filter(Boolean).join(": ") };
}

function mark(target, text, id) {
  const note = element("p", text, { className: "problem", id });
  if (target.matches("[data-field]")) {
    target.setAttribute("aria-invalid", "true");
    target.setAttribute("aria-describedby", id);
    (target.closest(".field") ?? target.parentElement).append(note);
  } else if (target.matches("[data-list]")) target.after(note);
  else target.append(note);
  unfold(target);
}

export function clearProblems(form) {
  for (const note of form.querySelectorAll(".problem")) note.remove();
  for (const input of form.querySelectorAll("[aria-invalid]")) {
    input.removeAttribute("aria-invalid");
    input.removeAttribute("aria-describedby");
  }
  form.querySelector("[data-refusal]").hidden = true;
}

export function showProblems(form, places, { message, problems = [] }) {
  const box = form.querySelector("[data-refusal]");
  const items = problems.map((problem, index) => {
    const { target, text, words } = describe(form, places, problem);
    if (!target) return element("li", text);
    mark(target, text, `problem-${index}`);
    const item = element("li", "");
    item.append(element("button", words, { type: "button", className: "quiet", onclick: () => reveal(target) }));
    return item;
  });
  box.querySelector("strong").textContent = message;
  box.querySelector("ul").replaceChildren(...items);
  box.querySelector("ul").hidden = !items.length;
  box.hidden = false;
  form.querySelector(".problem")?.scrollIntoView({ block: "center" });
  box.focus({ preventScroll: true });
}

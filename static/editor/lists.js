// Adding, removing and moving the rows of any list, by pointer or by keyboard.

import { addRow, fill, own, part, read, reveal, scopeOf } from "./fields.js";

export function numberRows(form) {
  for (const list of form.querySelectorAll("[data-list]")) {
    [...list.children].forEach((row, index) => {
      row.setAttribute("role", "group");
      row.setAttribute("aria-label", `${list.dataset.noun} ${index + 1}`);
      for (const input of own(row, "[data-position]")) input.value = index + 1;
    });
  }
}

export function manageLists(form, changed, announce) {
  const undo = form.querySelector("[data-undo]");

  // The neighbours move and the row stays, so that the focus stays too.
  function move(row, wanted) {
    const rows = [...row.parentElement.children];
    const [from, to] = [rows.indexOf(row), Math.max(0, Math.min(rows.length - 1, wanted(rows.indexOf(row))))];
    if (to < from) row.after(...rows.slice(to, from));
    else row.before(...rows.slice(from + 1, to + 1));
    changed();
    document.activeElement.scrollIntoView({ block: "nearest" });
    announce(`Now number ${to + 1} of ${rows.length}.`);
  }

  function remove(row) {
    const list = row.parentElement;
    const before = read(form);
    row.remove();
    changed();
    undo.hidden = false;
    undo.onclick = () => {
      fill(form, before);
      changed();
      form.querySelector(".primary").focus();
      announce(`${list.dataset.noun} put back.`);
    };
    own(scopeOf(list), `[data-add="${list.dataset.list}"]`)[0].focus();
    announce(`${list.dataset.noun} removed.`);
  }

  function add(button) {
    const row = addRow(part(scopeOf(button), button.dataset.add), JSON.parse(button.dataset.start ?? "null"));
    changed();
    reveal(row);
  }

  form.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.matches("[data-add]")) add(button);
    else if (button?.matches("[data-remove]")) remove(scopeOf(button));
    else if (button?.matches("[data-move]")) move(scopeOf(button), (from) => from + Number(button.dataset.move));
  });

  form.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-position]")) return;
    const typed = Number.parseInt(target.value, 10);
    move(scopeOf(target), (from) => (Number.isNaN(typed) ? from : typed - 1));
  });
}

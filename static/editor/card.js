// Keeps a question's precedence and tie-breaks in step with its labels.

import { startEditor } from "./editor.js";
import { addRow, offer, own, part, rowsOf } from "./fields.js";

let passingKeys = 0;

function titleOf(label, index) {
  const [key, isNew, name] = ["key", "new", "name"].map((field) => part(label, field));
  if (!key.value) [key.value, isNew.value] = [`new label ${++passingKeys}`, "yes"];
  name.placeholder = isNew.value ? "Name" : key.value;
  return [key.value, name.value.trim() || (isNew.value ? `Label ${index + 1}` : key.value)];
}

function arrangePrecedence(list, titles) {
  const ranked = new Map([...list.children].map((row) => [part(row, "").value, row]));
  for (const [key, row] of ranked) if (!titles.has(key)) row.remove();
  for (const [key, title] of titles) (ranked.get(key) ?? addRow(list, key)).querySelector("b").textContent = title;
}

startEditor((form) => {
  for (const question of rowsOf(form, "questions")) {
    const titles = rowsOf(question, "labels").map(titleOf);
    own(question, "h2")[0].textContent = `Question: ${part(question, "key").value || part(question, "name").value}`;
    arrangePrecedence(part(question, "precedence"), new Map(titles));
    for (const select of part(question, "tiebreaks").querySelectorAll("select")) {
      offer(select, [["", "Choose a label"], ...titles]);
    }
  }
});

// Offers each baseline the labels of its question, and the fallback the names of the baselines.

import { offer, part, rowsOf } from "./fields.js";

const TO_A_PERSON = "Leave it to a person";

function arrangeBaseline(row, { kinds, labels }) {
  const kind = kinds[part(row, "kind").value];
  const [name, question] = [part(row, "name"), part(row, "question")];
  const isSeveral = labels.length > 1;
  if (isSeveral && kind.namesLabels && !question.value) question.add(new Option("", labels[0][0], true, true));
  const all = kind.namesLabels && isSeveral ? [] : [["", "Every question"]];
  offer(question, [...all, ...labels.map(([key]) => [key, key])]);
  question.closest(".field").hidden = !isSeveral && !question.value;
  name.placeholder = kind.title;
  row.querySelector("[data-explanation]").textContent = kind.explanation;

  const answers = new Map(labels).get(question.value) ?? labels[0][1];
  offer(part(row, "default"), [["", TO_A_PERSON], ...answers]);
  for (const each of [...rowsOf(row, "rules"), ...rowsOf(row, "mapping")]) {
    offer(part(each, "label"), [["", "Choose a label"], ...answers, ["out_of_scope", TO_A_PERSON]]);
  }
  return name.value.trim() || kind.title;
}

export function arrangeBaselines(form, choices) {
  const [manual, ...standing] = choices.standing;
  const listed = rowsOf(form, "baselines").map((row) => arrangeBaseline(row, choices));
  const names = [...new Set([...standing, ...listed])].filter((name) => name !== manual);
  offer(part(form, "fallback"), [["", manual], ...names.map((name) => [name, name])]);
}

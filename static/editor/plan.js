// Offers each criterion and cost rule only the qualifiers, labels and slices that fit it.

import { arrangeBaselines } from "./baselines.js";
import { pageData, startEditor } from "./editor.js";
import { offer, own, part, rowsOf } from "./fields.js";

const choices = pageData("choices");
const { metrics, labels, sources } = choices;
const labelsByQuestion = new Map(labels);
const CHOOSE = ["", "Choose a label"];
const OUT_OF_SCOPE = ["out_of_scope", "Out of scope"];
const UNITS = { rate: "%", ms: "ms", count: "tickets", cost: "a ticket", score: "" };
const SEEN = [["seen", "Seen"], ["unseen", "Unseen"]];
const JUDGED = [["", "The figure"], ["change", "Its change"], ["relative", "Its change in %"]];

function offerAll(list, listed) {
  for (const select of list.querySelectorAll("select")) offer(select, [CHOOSE, ...listed]);
}

function arrangeSlice(row, truths) {
  const column = part(row, "slice_column");
  const [chosen, typed] = own(row, "[data-field=slice_value]");
  const builtIn = { "gold.label": truths, "gold.source": sources, "gold.issues": [["several", "Several"]] };
  const values = column.value.startsWith("training.") ? SEEN : Object.hasOwn(builtIn, column.value) && builtIn[column.value];
  if (row.sliceColumn !== undefined && row.sliceColumn !== column.value) {
    chosen.replaceChildren(new Option("", values ? values[0][0] : ""));
    chosen.offered = typed.value = "";
  }
  row.sliceColumn = column.value;
  if (values) offer(chosen, values);
  chosen.closest(".field").hidden = !values;
  typed.closest(".field").hidden = Boolean(values) || !column.value;
  typed.setAttribute("list", column.selectedOptions[0].dataset.values ?? "");
  return column.value === "gold.label" || column.value === "gold.issues";
}

function arrangeCriterion(row) {
  const metric = metrics[part(row, "metric").value];
  const question = part(row, "question");
  const answers = labelsByQuestion.get(question.value) ?? labels[0][1];
  const truths = [...answers, OUT_OF_SCOPE];
  const each = answers.some(([key]) => key === "each") ? [] : [["each", "Each label"]];
  const isForEach = metric.takes.includes("label") && each.length && part(row, "label").value.toLowerCase() === "each";
  for (const field of own(row, "[data-qualifier]")) {
    field.hidden = ![...metric.takes, isForEach && "exclude"].includes(field.dataset.qualifier);
  }
  offer(part(row, "label"), [CHOOSE, ...each, ...truths]);
  offer(part(row, "truth"), [["", "Any"], ...truths]);
  offer(part(row, "answer"), [["", "Any"], ...answers]);
  offerAll(part(row, "exclude"), truths);
  const isSlicedByQuestion = arrangeSlice(row, truths);
  const needsQuestion = labels.length > 1 && (metric.perQuestion || isSlicedByQuestion);
  if (needsQuestion && !question.value) question.value = labels[0][0];
  question.closest(".field").hidden = !needsQuestion && (labels.length > 1 || !question.value);
  const judged = part(row, "judged");
  offer(judged, JUDGED.slice(0, metric.changes + 1));
  judged.closest(".field").hidden = !metric.changes;
  const change = metric.changes ? judged.value : "";
  const meaning = change ? " The change is from the incumbent, and a drop is negative." : "";
  row.querySelector("[data-explanation]").textContent = metric.explanation + meaning;
  const unit = change === "relative" ? "%" : change && metric.unit === "rate" ? "points" : UNITS[metric.unit];
  for (const each of row.querySelectorAll("[data-unit]")) each.textContent = unit;
}

function arrangeCosts(costs) {
  const question = costs.parentElement.closest("[data-group]")?.dataset.group;
  const answers = labelsByQuestion.get(question) ?? [...new Map(labels.flatMap(([, listed]) => listed))];
  for (const rule of rowsOf(costs, "rules")) {
    offerAll(part(rule, "truth"), [...answers, OUT_OF_SCOPE]);
    offerAll(part(rule, "answer"), answers);
  }
}

startEditor((form) => {
  rowsOf(form, "criteria").forEach(arrangeCriterion);
  form.querySelectorAll("[data-costs]").forEach(arrangeCosts);
  arrangeBaselines(form, choices);
  for (const section of form.querySelectorAll("[data-own-pricing]")) {
    const isUsed = ["abstaining", "priced"].some((name) => part(section, name).value);
    if (isUsed) section.hidden = false;
  }
});

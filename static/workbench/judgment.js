// What a judgment has beyond the sheet: being unsure, and the reason for out of scope.

import { bench, byId, isPressed, setPressed } from "./elements.js";
import { showGuide } from "./guide.js";
import { sheet } from "./sheet.js";

const reasons = [...bench.querySelectorAll(".reason")];
const ownReason = byId("own-reason"); // in their place, on a card that lists none

function setReason(reason) {
  for (const button of reasons) setPressed(button, button.value === reason);
  if (ownReason) ownReason.value = reason;
}

export function readJudgment() {
  const reason = reasons.find(isPressed)?.value ?? ownReason?.value.trim() ?? "";
  const { answers, outOfScope } = sheet.marks;
  return { answers, unsure: isPressed(byId("unsure")), reason: outOfScope ? reason : "", note: sheet.note };
}

export function fillJudgment({ answers = {}, unsure = false, reason = "", note = "" }) {
  setPressed(byId("unsure"), unsure);
  setReason(reason);
  sheet.fill(answers, note);
}

/** Why the judgment cannot be submitted yet, if it cannot. */
export function judgmentLack() {
  const { unsure, reason } = readJudgment();
  if (sheet.marks.outOfScope && reasons.length && !reason) return "Choose the reason why it is out of scope.";
  return unsure ? "" : sheet.lack;
}

function chooseReason(button) {
  setReason(button.value);
  sheet.draw();
}

for (const button of reasons) button.onclick = () => chooseReason(button);
byId("next-reason")?.addEventListener("click", () => {
  chooseReason(reasons[(reasons.findIndex(isPressed) + 1) % reasons.length]);
});
byId("unsure").onclick = () => {
  setPressed(byId("unsure"), !isPressed(byId("unsure")));
  sheet.draw();
};
sheet.addEventListener("change", () => {
  byId("reasons").hidden = !sheet.marks.outOfScope;
  if (isPressed(byId("unsure"))) byId("derived").append(" Unsure: a lead will look at it.");
  showGuide((question) => sheet.marks.issues(question));
});

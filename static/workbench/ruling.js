// What a decision has beyond the sheet: its cause, and the checks that the server would make.
// They are made here too because by the time of the server's answer the next dispute is on screen.

import { forQuestion, questions } from "./card.js";
import { bench, byId, isPressed, setPressed } from "./elements.js";
import { sheet } from "./sheet.js";

const causes = [...bench.querySelectorAll(".cause")];

const setCause = (chosen) => causes.forEach((button) => setPressed(button, button === chosen));

/** The labels that were given for a question. A label imported as final has no judgment behind it. */
export function labelsGiven({ opinions, labels }, question) {
  const given = opinions.length ? opinions.map((opinion) => opinion.labels) : [labels];
  return [...new Set(given.map((each) => forQuestion(each, question)).filter(Boolean))];
}

export function startRuling({ labels }) {
  setCause(null);
  sheet.fill(Object.fromEntries(Object.entries(labels).map(([question, label]) => [question, [label]])));
}

export function readRuling({ version, identical }) {
  return { version, identical, answers: sheet.marks.answers, cause: causes.find(isPressed)?.value, note: sheet.note };
}

/** Whether the decision can be submitted. If not, says what it needs. */
export function checkRuling(dispute) {
  const { cause, note } = readRuling(dispute);
  const pairs = questions.map((question) => [sheet.marks.label(question), labelsGiven(dispute, question)]);
  let lack = sheet.lack || (cause ? "" : "Choose the cause.");
  if (!lack && cause === "confirmed" && pairs.some(([label, given]) => given.some((other) => other !== label))) {
    lack = "Somebody chose another label, so choose another cause.";
  }
  if (!lack && !note && pairs.some(([label, given]) => given.length && !given.includes(label))) {
    lack = "You are overruling everyone. Say why in the note, then press Ctrl Enter.";
    byId("note").focus();
  }
  sheet.complain(lack);
  return !lack;
}

for (const button of causes) {
  button.onclick = () => {
    setCause(button);
    sheet.draw();
  };
}

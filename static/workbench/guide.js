// The card's words: those that bear on the ticket at hand, and all of them in a dialog.

import { labelOf, promptOf, questions, titleOf } from "./card.js";
import { byId, make } from "./elements.js";

/** `keysOf` gives the labels that are in play for a question. */
export function showGuide(keysOf) {
  const [tiebreaks, labels] = [[], []];
  for (const question of questions) {
    const keys = keysOf(question);
    const relevant = question.tiebreaks.filter(({ between }) => between.some((key) => keys.includes(key)));
    tiebreaks.push(...relevant.map((tiebreak) => tiebreakNotice(question, tiebreak)));
    for (const label of keys.map((key) => labelOf(question, key))) {
      if (!label?.definition && !label?.examples.length) continue;
      labels.push(make("p", "", make("strong", "", titleOf(question, label.key)), " ", ...meaning(label)));
    }
  }
  byId("guide").replaceChildren(...tiebreaks, ...labels);
}

function tiebreakNotice(question, { between, rule }) {
  const pair = between.map((key) => titleOf(question, key)).join(" or ");
  return make("p", "notice warning", make("span", "typed", make("strong", "", `${pair}? `), rule));
}

function meaning({ definition, examples }) {
  return [make("span", "typed", definition), ...examples.map((text) => make("q", "example typed", text))];
}

function wholeQuestion(question) {
  const order = question.precedence.map((key) => titleOf(question, key)).join(" › ");
  const labels = question.labels.flatMap((label) => [
    make("dt", "", titleOf(question, label.key)),
    make("dd", "", ...meaning(label)),
  ]);
  return make(
    "section",
    "",
    make("h3", "", promptOf(question)),
    order && make("p", "muted", `Of several issues, the first in this order gives the label: ${order}`),
    make("dl", "facts", ...labels),
    ...question.tiebreaks.map((tiebreak) => tiebreakNotice(question, tiebreak)),
  );
}

byId("card-questions").replaceChildren(...questions.map(wholeQuestion));
byId("open-card").onclick = () => byId("card-dialog").showModal();

// The nameless judgments of a dispute.

import { forQuestion, promptOf, questions, titleOf } from "./card.js";
import { byId, make } from "./elements.js";

function answer(opinion, question) {
  const label = forQuestion(opinion.labels, question);
  const others = (forQuestion(opinion.issues, question) ?? []).filter((key) => key !== label);
  return make(
    "p",
    "",
    questions.length > 1 && make("span", "hint", `${promptOf(question)} `),
    label ? make("strong", "", titleOf(question, label)) : make("span", "muted", "No label"),
    others.length && make("span", "muted", ` also marked ${others.map((key) => titleOf(question, key)).join(", ")}`),
  );
}

function opinionItem(opinion) {
  const { unsure, tiebreak, reason, note } = opinion;
  const tags = [unsure && make("span", "tag warn", "Unsure"), tiebreak && make("span", "tag", "Asked for by a lead")];
  return make(
    "li",
    "panel",
    ...questions.map((question) => answer(opinion, question)),
    tags.some(Boolean) && make("p", "row", ...tags),
    reason && make("p", "typed muted", `Reason: ${reason}`),
    note && make("q", "typed", note),
  );
}

export function showOpinions(dispute) {
  byId("why").textContent = dispute.why;
  byId("own").hidden = !dispute.own;
  byId("nobody-left").hidden = dispute.may_ask_for_another || dispute.identical;
  byId("opinions").replaceChildren(...dispute.opinions.map(opinionItem));
  byId("evidence").scrollTop = 0;
}

// The nameless judgments of a dispute.

import { forQuestion, questions, titleOf } from "./card.js";
import { byId, make } from "./elements.js";
import { sheet } from "./sheet.js";

function answer(opinion, question) {
  const label = forQuestion(opinion.labels, question);
  const others = (forQuestion(opinion.issues, question) ?? []).filter((key) => key !== label);
  return make(
    "p",
    "",
    questions.length > 1 && make("span", "hint", `${question.key} `),
    label ? make("strong", "", titleOf(question, label)) : make("span", "muted", "No label"),
    others.length && make("span", "muted", ` also marked ${others.map((key) => titleOf(question, key)).join(", ")}`),
  );
}

// The arrows reach the outer two, which is one key press however long the list of labels.
function takeButton(opinion, index, all) {
  const [key, sign] = { [all.length - 1]: ["ArrowRight", "→"], 0: ["ArrowLeft", "←"] }[index] ?? [];
  const button = make("button", "take", key && make("kbd", "", sign), "Take");
  if (key) button.dataset.key = key;
  button.onclick = () => sheet.fill({ ...sheet.marks.answers, ...opinion.issues }, sheet.note);
  return button;
}

function opinionItem(opinion, index, all) {
  const { unsure, tiebreak, reason, note } = opinion;
  const tags = [unsure && make("span", "tag warn", "Unsure"), tiebreak && make("span", "tag", "Asked for by a lead")];
  return make(
    "li",
    "panel",
    Object.keys(opinion.labels).length && takeButton(opinion, index, all),
    ...questions.map((question) => answer(opinion, question)),
    tags.some(Boolean) && make("p", "row", ...tags),
    reason && make("p", "typed muted", `Reason: ${reason}`),
    note && make("q", "typed", note),
  );
}

export function showOpinions(dispute) {
  byId("why").textContent = dispute.why;
  byId("own").hidden = !dispute.own;
  // An audit, or a second look at a settled ticket, has no doubt that another judgment would clear up.
  const open = questions.some((question) => !forQuestion(dispute.labels, question));
  const inDoubt = open || dispute.opinions.some((each) => each.unsure);
  byId("nobody-left").hidden = dispute.may_ask_for_another || dispute.identical || !inDoubt;
  byId("opinions").replaceChildren(...dispute.opinions.map(opinionItem));
  byId("evidence").scrollTop = 0;
}

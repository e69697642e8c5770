// What fills the screen: a ticket, the card's changes, or the reason why there is neither.

import { card } from "./card.js";
import { byId, make } from "./elements.js";

const FLAGS = {
  empty: "This ticket is empty.",
  too_long: `This ticket is longer than the card's limit of ${card.out_of_scope.max_characters?.toLocaleString("en")} characters.`,
};

export const hasTicket = () => !byId("stage").hidden;

/** Takes the focus out of any field, so that keys act again and Space scrolls the ticket. */
export function focusTicket() {
  if (hasTicket()) byId("ticket").focus({ preventScroll: true });
}

export function showOnly(part) {
  for (const id of ["stage", "idle", "card-change"]) byId(id).hidden = id !== part;
  byId("bar").hidden = part !== "stage";
}

export function showTicket({ subject, text, columns, flag }) {
  byId("subject").textContent = subject;
  byId("subject").hidden = !subject.trim();
  byId("text").textContent = text;
  Object.assign(byId("flag"), { textContent: FLAGS[flag] ?? "", hidden: !flag });
  const pairs = Object.entries(columns).filter(([, value]) => value);
  byId("columns").replaceChildren(
    ...pairs.map(([name, value]) => make("div", "", make("dt", "", name), make("dd", "typed", value))),
  );
  showOnly("stage");
  byId("ticket").scrollTop = 0;
  focusTicket();
}

export function showIdle(title, text = "") {
  // Writing the same words again would have a screen reader repeat them at every look for work.
  for (const [id, words] of [["idle-title", title], ["idle-text", text]]) {
    if (byId(id).textContent !== words) byId(id).textContent = words;
  }
  showOnly("idle");
}

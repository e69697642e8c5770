// Type-ahead over the names, keys and aliases of every label. Only a card with a long list has the field.

import { promptOf, questions, titleOf } from "./card.js";
import { byId, make } from "./elements.js";
import { sheet } from "./sheet.js";
import { focusTicket } from "./stage.js";

export const searchField = byId("search");

const plain = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[\s_\-/.]+/g, " ").trim();

const entries = questions.flatMap((question) =>
  question.labels.map((label) => ({ question, label, spellings: [label.name, label.key, ...label.aliases].map(plain) })),
);

let matches = [];
let chosen = 0;

// From the best fit to the worst. The whole name comes first, so that typing it always reaches its label.
const FITS = [
  (spelling, typed) => spelling === typed,
  (spelling, typed) => spelling.startsWith(typed),
  (spelling, typed) => typed.split(" ").every((word) => ` ${spelling}`.includes(` ${word}`)),
  (spelling, typed) => typed.split(" ").every((word) => spelling.includes(word)),
];

function find(typed) {
  const elsewhere = ({ question }) => Number(question !== sheet.active);
  return entries
    .map((entry) => ({ ...entry, fit: FITS.findIndex((fits) => entry.spellings.some((each) => fits(each, typed))) }))
    .filter(({ fit }) => fit >= 0)
    .sort((a, b) => a.fit - b.fit || elsewhere(a) - elsewhere(b));
}

function option(match, index) {
  const { question, label } = match;
  const about = [questions.length > 1 && promptOf(question), label.definition].filter(Boolean).join(" · ");
  const item = make("li", "", make("strong", "", titleOf(question, label.key)), " ", make("span", "hint", about));
  Object.assign(item, { id: `match-${index}`, role: "option", ariaSelected: index === chosen });
  item.onclick = () => pick(match);
  return item;
}

function draw() {
  byId("matches").replaceChildren(...matches.map(option));
  byId("matches").hidden = !matches.length;
  searchField.ariaExpanded = matches.length > 0;
  searchField.setAttribute("aria-activedescendant", matches.length ? `match-${chosen}` : "");
  byId(`match-${chosen}`)?.scrollIntoView({ block: "nearest" });
  sheet.complain(searchField.value.trim() && !matches.length ? "No label matches." : "");
}

function update() {
  const typed = plain(searchField.value);
  [matches, chosen] = [typed ? find(typed) : [], 0];
  draw();
}

function pick({ question, label }) {
  focusTicket();
  sheet.mark(question, label.key);
}

/** Whether the key was one of the list's own. */
export function searchKey(key) {
  const by = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (!searchField.value.trim() || !(by || key === "Enter")) return false;
  if (matches.length && by) {
    chosen = (chosen + by + matches.length) % matches.length;
    draw();
  } else if (matches.length) pick(matches[chosen]);
  return true;
}

if (searchField) {
  searchField.oninput = update;
  searchField.onblur = () => {
    // Switching windows blurs the field too, and the person will come back to what they typed.
    if (document.activeElement === searchField) return;
    searchField.value = "";
    update();
  };
}

// Turns key presses into actions. A control names its own key in `data-key`.

import { questions } from "./card.js";
import { bench, byId } from "./elements.js";
import { searchField, searchKey } from "./search.js";
import { sheet } from "./sheet.js";
import { Shelf } from "./shelf.js";
import { focusTicket, hasTicket } from "./stage.js";

const FIELDS = "input, textarea";
const LETTER = /^\p{L}$/u;
const preferences = new Shelf("need-alt");
const needAlt = byId("need-alt");
let acted = ""; // the code of the last key, if it did something other than type

function nameOf({ key, code, altKey }) {
  if (key === "?" || key === "/") return key; // Some layouts have these on a digit's key.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code);
  if (digit) return digit[1];
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  // Another alphabet, or Option on a Mac, gives no Latin letter, and then the key's position stands in.
  const position = /^Key([A-Z])$/.exec(code);
  return position && (altKey || LETTER.test(key)) ? position[1].toLowerCase() : key;
}

function actionInField(event) {
  const { key, target } = event;
  if (key === "Escape") return focusTicket;
  if (key === "Enter" && (target.matches("input") || event.ctrlKey || event.metaKey)) return () => sheet.advance();
}

function actionFor(event) {
  const name = nameOf(event);
  // Enter belongs to a link or button that was reached with Tab. On a toggle, as on a checkbox, it submits.
  if (name === "Enter" && event.target.matches("a, button:not([aria-pressed])")) return undefined;
  const control = [...bench.querySelectorAll("[data-key]")].find(
    (each) => each.dataset.key === name && !each.disabled && each.getClientRects().length,
  );
  if (control) return () => (control.matches(FIELDS) ? control.focus() : control.click());
  if (!hasTicket()) return undefined;
  if (/^[1-9]$/.test(name)) return () => sheet.markNumber(Number(name));
  if (name === "Backspace") return () => sheet.clear();
  const by = { ArrowDown: 1, ArrowUp: -1 }[name];
  if (by && questions.length > 1) return () => sheet.step(by);
}

function shortcutFor(event) {
  if ((event.ctrlKey || event.metaKey) && event.key !== "Enter") return undefined;
  const character = nameOf(event).length === 1;
  if (event.altKey) return character ? actionFor(event) : undefined; // Alt with an arrow is the browser's.
  if (character && needAlt.checked) return undefined;
  if (searchField && LETTER.test(event.key) && !/^\d$/.test(nameOf(event))) {
    searchField.focus(); // The letter then lands in the field.
    return undefined;
  }
  return actionFor(event);
}

document.addEventListener("keydown", (event) => {
  // A held key acts once. It would otherwise answer tickets unread, or type into the field that it has opened.
  if (event.repeat && event.code === acted) return event.preventDefault();
  acted = "";
  if (event.isComposing || bench.querySelector("dialog[open]")) return;
  if (event.target === searchField && searchKey(event.key)) {
    if (event.key === "Enter") acted = event.code;
    return event.preventDefault();
  }
  const action = event.target.matches(FIELDS) ? actionInField(event) : shortcutFor(event);
  if (!action) return;
  event.preventDefault();
  acted = event.code;
  if (event.repeat) return;
  if (!event.target.matches("[aria-pressed]")) focusTicket();
  action();
});

// A click leaves the focus on the ticket, or the next Enter would press the same button again.
bench.addEventListener("mousedown", (event) => {
  if (!event.target.closest("button, #matches") || event.target.closest("dialog")) return;
  event.preventDefault();
  if (!event.target.closest("#matches")) focusTicket();
});

// The second half of a double click would land on a ticket that nobody has read.
bench.addEventListener(
  "click",
  (event) => event.detail > 1 && event.target.closest("#skip, #pass, #another, #submit") && event.stopPropagation(),
  { capture: true },
);

byId("open-keys").onclick = () => byId("keys-dialog").showModal();
needAlt.checked = preferences.values().includes(true);
needAlt.onchange = () => preferences.put("chosen", needAlt.checked);

// Shows whether everything is saved, why not, and each answer that the server refused.

import { connection } from "./api.js";
import { byId, make } from "./elements.js";
import { outbox } from "./outbox.js";

const LONGEST_EXCERPT = 60;
const NO_ANSWER = byId("offline").textContent;
const KEPT = "Your answers are kept in this browser, and will be saved once that is mended.";

// In memory only: after a reload a refusal names the answer and its time, and no longer the ticket.
const excerpts = new Map();
let listed = "";

/** Puts an answer about this ticket into the outbox. */
export function save(entry, { subject, text }) {
  const start = `${subject} ${text}`.trim();
  excerpts.set(entry.about, start.length > LONGEST_EXCERPT ? `${start.slice(0, LONGEST_EXCERPT)}…` : start);
  outbox.add(entry);
}

function showState() {
  const { unsaved, refused } = outbox;
  let [words, tone] = ["All saved", ""];
  if (refused.length) [words, tone] = [`${refused.length} not stored`, "bad"];
  if (unsaved.length) [words, tone] = connection.trouble ? [`${unsaved.length} unsaved`, "warn"] : ["Saving", ""];
  Object.assign(byId("saved"), { textContent: words, className: `tag ${tone}` });
  const notice = connection.cause ? `${connection.cause} ${KEPT}` : NO_ANSWER;
  if (byId("offline").textContent !== notice) byId("offline").textContent = notice;
  for (const trouble of ["offline", "signed-out"]) byId(trouble).hidden = connection.trouble !== trouble;

  // A screen reader announces these each time they are drawn.
  const keys = refused.map((entry) => entry.key).join();
  if (keys !== listed) byId("refusals").replaceChildren(...refused.map(refusalNotice));
  listed = keys;
}

function refusalNotice(entry) {
  const time = new Date(entry.at).toLocaleTimeString([], { timeStyle: "short" });
  const excerpt = excerpts.get(entry.about);
  const what = `Not stored: ${entry.summary}${excerpt ? ` for “${excerpt}”` : ""}, at ${time}. `;
  const link = entry.link && Object.assign(make("a", "", "Open the ticket"), { href: entry.link });
  const dismiss = make("button", "", make("kbd", "letter", "X"), "Dismiss");
  dismiss.dataset.key = "x";
  dismiss.onclick = () => outbox.dismiss(entry);
  return make("p", "notice error row", make("span", "", make("strong", "", what), entry.refusal, " ", link), dismiss);
}

outbox.on("change", showState);
connection.addEventListener("change", showState);
showState();

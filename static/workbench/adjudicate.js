// The adjudication screen. As in labeling, only the lead's own act takes a dispute off the screen.

import { address, request } from "./api.js";
import { cardVersion } from "./card.js";
import { showCardChange } from "./card_change.js";
import { byId, counted } from "./elements.js";
import { showGuide } from "./guide.js";
import "./keyboard.js";
import { showOpinions } from "./opinions.js";
import { outbox } from "./outbox.js";
import { attempt, keepLooking } from "./polling.js";
import { checkRuling, labelsGiven, readRuling, startRuling } from "./ruling.js";
import { save } from "./saving.js";
import { sheet } from "./sheet.js";
import { showIdle, showTicket } from "./stage.js";

const selection = JSON.parse(byId("selection").textContent);
const openedAt = Date.now();

let docket = null;
let dispute = null;
let after = 0; // the last dispute that was decided or passed over
let upToDate = false; // whether the docket was asked for after that

const isUnsaved = ({ id }) => outbox.unsaved.some(({ about }) => about === id);

async function look() {
  const asked = after;
  docket = await request(address("disputes"), { ...selection, after });
  docket.waiting = Math.max(0, docket.waiting - outbox.unsaved.length);
  upToDate = asked === after && !outbox.unsaved.length;
  if (dispute) drawProgress();
  else show();
}

const saveAndLook = () => outbox.flush().then(() => attempt(look));

function drawProgress() {
  const others = docket.for_other_leads ? ` · ${docket.for_other_leads.toLocaleString("en")} for other leads` : "";
  byId("progress").textContent = selection.ticket ? "" : `${counted(docket.waiting, "dispute")} for you${others}`;
}

function show() {
  const cardChanged = docket.card !== cardVersion;
  dispute = cardChanged ? null : docket.cases.find((each) => each.id > after && !isUnsaved(each));
  byId("pass").disabled = !dispute;
  byId("another").disabled = !dispute?.may_ask_for_another;
  byId("again").hidden = !upToDate || !docket.waiting || Boolean(selection.ticket);
  drawProgress();
  if (dispute) {
    showTicket(dispute.ticket);
    showOpinions(dispute);
    startRuling(dispute);
  } else if (cardChanged && !(selection.ticket && after)) showCardChange();
  else if (!upToDate) showIdle("Waiting for the server", "Keys do nothing until a ticket is on screen.");
  else if (selection.ticket) showEndOfOne();
  else showEnd();
}

function showEnd() {
  const { waiting, for_other_leads: others } = docket;
  const theirs = others ? `Waiting for another lead, because you labeled them: ${others}.` : "";
  if (waiting) showIdle(`${counted(waiting, "dispute")} still open`, `Passed over, or new since you began. ${theirs}`);
  else showIdle("No dispute waits for you here", theirs || "This page keeps looking for new ones.");
}

function showEndOfOne() {
  const refused = outbox.refused.some(({ about, at }) => about === selection.ticket && at >= openedAt);
  if (after && !refused) location.assign(address("ticket", selection.ticket));
  else if (after) showIdle("Your decision was not stored", "Look at the ticket as it stands now.");
  else if (docket.for_other_leads) showIdle("Another lead decides this ticket", "You labeled it yourself.");
  else showIdle("This ticket cannot be decided now", "It is being labeled, or has no judgment yet.");
}

function moveTo(id) {
  [after, upToDate] = [id, false];
  show();
  saveAndLook();
}

function send(name, body, summary) {
  const { id, ticket } = dispute;
  save({ about: id, url: address(name, id), body, summary, link: address("ticket", id) }, ticket);
  docket.waiting = Math.max(0, docket.waiting - 1);
  moveTo(id);
}

sheet.addEventListener("submit", () => checkRuling(dispute) && send("decision", readRuling(dispute), sheet.marks.summary));
sheet.addEventListener("change", () => {
  showGuide((question) => {
    const given = labelsGiven(dispute, question);
    return [...new Set([...(given.length > 1 ? given : []), ...sheet.marks.issues(question)])];
  });
});
// After an interruption the outbox empties by itself, and the screen has been waiting for that.
outbox.on("change", () => docket && !dispute && !outbox.unsaved.length && attempt(look));
byId("another").onclick = () => send("another", { version: dispute.version }, "Asking for one more judgment");
byId("pass").onclick = () => moveTo(dispute.id);
byId("again").onclick = () => {
  docket.cases = [];
  moveTo(0);
};
keepLooking(look);

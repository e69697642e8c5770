// The labeling screen. Only the person's own act takes a ticket off the screen, never a reply from the server:
// otherwise a key meant for one ticket could land on the next.

import { address, request } from "./api.js";
import { cardVersion } from "./card.js";
import { showCardChange } from "./card_change.js";
import { byId, counted } from "./elements.js";
import { fillJudgment, judgmentLack, readJudgment } from "./judgment.js";
import "./keyboard.js";
import { outbox } from "./outbox.js";
import { ownWork } from "./own_work.js";
import { attempt, keepLooking } from "./polling.js";
import { save } from "./saving.js";
import { sheet } from "./sheet.js";
import { showIdle, showTicket } from "./stage.js";
import { stopwatch } from "./stopwatch.js";

const IDLE = {
  open: ["Waiting for the next tickets", "Keys do nothing until a ticket is on screen."],
  held: ["Others hold the remaining tickets", "Any that they leave will come to you. This page keeps looking."],
  paused: ["The round is paused", "Your tickets will be here when a lead resumes it. This page keeps looking."],
  finished: ["Nothing is left for you to label", "Tickets will be here when a lead starts a round. This page keeps looking."],
};

const answered = new Set(outbox.unsaved.map((entry) => entry.about));
let desk = { assignments: [], work: "open", card: cardVersion };
let lease = null; // the ticket being labeled, with the answer so far while the person looks back
let revisited = null; // the earlier judgment on screen

function receive(reply) {
  desk = reply;
  if (!lease && !revisited) show();
}

function show() {
  const cardChanged = desk.work === "card_changed" || desk.card !== cardVersion;
  if (!cardChanged && !revisited) lease ??= desk.assignments.find(({ id }) => !answered.has(id));
  const shown = revisited ?? lease;
  stopwatch.run(Boolean(lease) && !revisited);
  drawNavigation();
  if (shown) {
    showTicket(shown.ticket);
    fillJudgment(shown);
  } else if (cardChanged) showCardChange((version) => request(address("acknowledgement"), { version }));
  else showIdle(...IDLE[desk.work]);
}

const stepsBack = () => (revisited ? ownWork.stepsTo(revisited.id) : 0);

function drawNavigation() {
  byId("back").disabled = !ownWork.back(stepsBack() + 1);
  byId("forward").disabled = byId("correcting").hidden = !revisited;
  byId("skip").disabled = Boolean(revisited);
  byId("correcting-text").textContent = `Correcting your judgment from ${counted(stepsBack(), "ticket")} ago.`;
}

function goBack(steps) {
  if (lease && !revisited) lease = { ...lease, ...readJudgment() };
  revisited = ownWork.back(steps);
  show();
}

function send(name, { id, ticket }, body, summary) {
  save({ about: id, url: address(name, id), body, summary }, ticket);
}

function leaveLease() {
  answered.add(lease.id);
  lease = null;
  return stopwatch.take();
}

function submit() {
  const lack = judgmentLack();
  if (lack) return sheet.complain(lack);
  const [shown, judgment] = [revisited ?? lease, readJudgment()];
  const firstAnswer = revisited ? {} : { first: true, seconds: leaveLease() };
  send("judgment", shown, { ...judgment, ...firstAnswer, card: cardVersion }, sheet.marks.summary || "Unsure");
  ownWork.record({ ...shown, ...judgment });
  revisited = null;
  show();
}

function skip() {
  send("skip", lease, {}, "A skip");
  leaveLease();
  show();
}

async function look() {
  receive(await request(address("assignments"), {}));
  if (!revisited) await ownWork.load();
  drawNavigation();
}

outbox.on("stored", receive);
outbox.on("refused", ({ about }) => {
  // The ticket may be offered again, but only by a later reply.
  desk.assignments = desk.assignments.filter(({ id }) => id !== about);
  answered.delete(about);
  outbox.flush().then(() => attempt(look));
});
outbox.on("elsewhere", ({ about }) => {
  answered.add(about);
  if (lease?.id !== about) return;
  leaveLease();
  if (!revisited) show();
});
// Another tab may have sent this one's answers, and kept the replies.
outbox.on("change", () => {
  if (!lease && desk.work === "open" && !outbox.unsaved.length && !document.hidden) attempt(look);
});
sheet.addEventListener("submit", submit);
byId("skip").onclick = skip;
byId("back").onclick = () => goBack(stepsBack() + 1);
byId("forward").onclick = () => goBack(stepsBack() - 1);
byId("resume").onclick = () => goBack(0);
keepLooking(look);

// A labeler's last judgments, to go back to, and their progress and pace.

import { address, request } from "./api.js";
import { byId } from "./elements.js";
import { outbox } from "./outbox.js";

let judgments = []; // the newest first
let progress = null;

function drawProgress() {
  if (!progress) return;
  const { today, judged, median_seconds: pace } = progress;
  const parts = [`${today.toLocaleString("en")} today`, `${judged.toLocaleString("en")} in all`];
  if (pace !== null) parts.push(`${pace.toFixed(pace < 10 ? 1 : 0)} s a ticket`);
  byId("progress").textContent = parts.join(" · ");
}

export const ownWork = {
  /** The judgment so many tickets back, from 1. */
  back: (steps) => judgments[steps - 1],

  /** 0 if it is not among the last. */
  stepsTo: (id) => judgments.findIndex((judgment) => judgment.id === id) + 1,

  record(judgment) {
    const steps = this.stepsTo(judgment.id);
    if (steps) return void (judgments[steps - 1] = judgment);
    judgments.unshift(judgment);
    if (progress) progress = { ...progress, today: progress.today + 1, judged: progress.judged + 1 };
    drawProgress();
  },

  async load() {
    const reply = await request(address("ownWork"));
    if (outbox.unsaved.length) {
      // The reply lacks answers that this page has, so it is asked for again once they are saved.
      await outbox.flush();
      return outbox.unsaved.length ? undefined : this.load();
    }
    ({ judgments, progress } = reply);
    drawProgress();
  },
};

// Looking for work again now and then, and surviving a look that fails.

import { Interruption, Refusal, connection } from "./api.js";
import { outbox } from "./outbox.js";
import { hasTicket, showIdle } from "./stage.js";

const PERIOD_MS = 15_000;

/** Runs requests that are not in the outbox. After an interruption the next look makes up for them. */
export async function attempt(work, onRefusal = showRefusal) {
  try {
    await work();
  } catch (error) {
    if (error instanceof Refusal) onRefusal(error);
    else if (!(error instanceof Interruption)) throw error;
  }
}

function showRefusal({ message }) {
  if (!hasTicket()) showIdle("There is nothing to show you", message);
}

export function keepLooking(look) {
  // A look renews the leases. Someone who has walked away from a ticket must let it go to the others.
  let present = true;
  const lookNow = async () => {
    present = false;
    await outbox.flush();
    await attempt(look);
  };
  for (const name of ["keydown", "pointerdown", "wheel"]) {
    addEventListener(name, () => (present = true), { passive: true });
  }
  setInterval(() => !document.hidden && (present || connection.trouble || !hasTicket()) && lookNow(), PERIOD_MS);
  document.addEventListener("visibilitychange", () => document.hidden || lookNow());
  addEventListener("online", lookNow);
  lookNow();
}

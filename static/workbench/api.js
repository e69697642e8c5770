// Requests to the API. They go one at a time, so that no reply is older than the one before it.

import { bench } from "./elements.js";

const PATIENCE_MS = 20_000;

/** The server said no, and would say so again. */
export class Refusal extends Error {}

/** The request may or may not have arrived, and is worth sending again. */
export class Interruption extends Error {}

/** Fires "change". `trouble` is "", "offline" or "signed-out", and `cause` what the server said of it. */
export const connection = Object.assign(new EventTarget(), { trouble: "", cause: "" });

const tokenIn = (element) => element.querySelector("[name=csrfmiddlewaretoken]").value;

let token = tokenIn(bench);
let last = Promise.resolve();

/** An address that the page gives. Where it names one row, the page has put 1 for the id. */
export function address(name, id) {
  const given = bench.dataset[name];
  return id === undefined ? given : given.replace(/(.*)\/1\//, (_, start) => `${start}/${id}/`);
}

/** A POST if there is a body, and otherwise a GET. */
export function request(url, body) {
  const reply = last.then(() => exchange(url, body));
  last = reply.catch(() => {});
  return reply;
}

async function exchange(url, body) {
  let reply;
  try {
    reply = await send(url, body);
    if (lacksSession(reply) && (await renewToken())) reply = await send(url, body);
  } catch {
    throw interrupted("offline");
  }
  if (lacksSession(reply)) throw interrupted("signed-out");
  if (reply.data.error?.code === "unavailable") throw interrupted("offline", reply.data.error.message);
  if (!reply.ok && (reply.status >= 500 || !reply.data.error?.code)) throw interrupted("offline");
  report("");
  if (!reply.ok) throw new Refusal(reply.data.error.message);
  return reply.data;
}

async function send(url, body) {
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: { "Content-Type": "application/json", "X-CSRFToken": token },
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  return { ok: response.ok, status: response.status, data: await response.json() };
}

const lacksSession = ({ status, data }) => status === 401 || data.error?.code === "permission_denied";

// Signing in changes the token. It is taken from this page and not from the cookie, because the page also says
// who signed in, and one person's answers must never be sent in another's name.
async function renewToken() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("bench");
  if (fresh?.dataset.user !== bench.dataset.user) return false;
  token = tokenIn(fresh);
  return true;
}

function interrupted(trouble, cause) {
  report(trouble, cause);
  return new Interruption(trouble);
}

function report(trouble, cause = "") {
  if (trouble === connection.trouble && cause === connection.cause) return;
  Object.assign(connection, { trouble, cause });
  connection.dispatchEvent(new Event("change"));
}

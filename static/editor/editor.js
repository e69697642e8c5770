// Runs a form editor. It posts in the background and leaves the page only once the server has accepted.

import { applyConditions, fill, read, reveal } from "./fields.js";
import { manageLists, numberRows } from "./lists.js";
import { clearProblems, describe, showProblems } from "./problems.js";

const PREVIEW_DELAY_MS = 300;
const UNREACHABLE = "The server did not take this. Nothing typed here is lost, so try again in a moment.";
const SIGNED_OUT = "Your sign-in has expired. Sign in again in another tab, then send this again.";

export const pageData = (id) => JSON.parse(document.getElementById(id).textContent);

async function post(form, fields) {
  const request = () => {
    const body = new FormData(form);
    for (const [name, value] of Object.entries(fields)) body.set(name, value);
    return fetch(location.href, { method: "POST", body });
  };
  try {
    let response = await request();
    if (response.status === 403) response = await renewToken(form).then(request);
    return response.redirected ? { error: { message: SIGNED_OUT } } : await response.json();
  } catch {
    return { error: { message: UNREACHABLE } };
  }
}

// Signing in again in another tab makes this page's token stale.
async function renewToken(form) {
  const [token] = (await (await fetch(location.href)).text()).match(/(?<=name="csrfmiddlewaretoken" value=")\w+/);
  form.elements.csrfmiddlewaretoken.value = token;
}

// `arrange` brings the parts that depend on others up to date, after every change.
export function startEditor(arrange) {
  const form = document.querySelector("form.editor");
  const [status, overrule] = ["status", "overrule"].map((name) => form.querySelector(`[data-${name}]`));
  const previews = form.querySelectorAll("[data-preview]");
  const announce = (text) => (status.textContent = text);
  const typed = () => JSON.stringify(read(form));
  let saved, timer, sending;

  async function showPreview() {
    const places = new Map();
    const sent = JSON.stringify(read(form, places));
    const { error, ...rendered } = await post(form, { step: "preview", document: sent });
    if (sent !== typed()) return;
    const [first] = error?.problems ?? [];
    for (const preview of previews) {
      preview.classList.toggle("waiting", Boolean(error));
      if (first) preview.textContent = `${preview.dataset.preview} ${describe(form, places, first).words}`;
      else if (error) preview.textContent = error.message;
      else preview.innerHTML = rendered[preview.dataset.shows]; // rendered and escaped by the server
    }
  }

  function settle() {
    arrange(form);
    applyConditions(form);
    numberRows(form);
  }

  function touched() {
    overrule.hidden = form.querySelector("[data-undo]").hidden = true;
    announce("");
    clearTimeout(timer);
    if (previews.length) timer = setTimeout(showPreview, PREVIEW_DELAY_MS);
  }

  function changed() {
    settle();
    touched();
  }

  async function send(fields, places) {
    if (sending) return {};
    sending = true;
    const reply = await post(form, fields);
    sending = false;
    clearProblems(form);
    overrule.hidden = !reply.confirm;
    overrule.onclick = () => submit(fields.step, reply.confirm);
    if (reply.error) showProblems(form, places, reply.error);
    return reply;
  }

  async function submit(step, confirm = "") {
    const places = new Map();
    const sent = JSON.stringify(read(form, places));
    const { next } = await send({ step, confirm, document: sent }, places);
    if (!next) return;
    saved = sent;
    location.assign(next);
  }

  async function upload(input) {
    const [file] = input.files;
    input.value = "";
    if (!file || (typed() !== saved && !confirm(`Replace what you have typed with ${file.name}?`))) return;
    const reply = await send({ step: "upload", file }, new Map());
    if (!reply.document) return;
    fill(form, reply.document);
    changed();
    announce(`The form now holds ${file.name}. It is not stored yet.`);
  }

  manageLists(form, changed, announce);
  // Settling at every key would make typing lag on a long card, so it waits until the field is left.
  form.addEventListener("input", touched);
  form.addEventListener("change", ({ target }) => (target.type === "file" ? upload(target) : settle()));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(event.submitter.value);
  });
  addEventListener("beforeunload", (event) => typed() !== saved && event.preventDefault());

  fill(form, pageData("document"));
  form.hidden = false; // Anything typed before the form was filled would have been overwritten.
  changed();
  saved = typed();
  const places = new Map();
  read(form, places);
  if (form.dataset.focus) reveal(places.get(form.dataset.focus));
}

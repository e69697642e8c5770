// Small conveniences. Every page works without them.

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change] :is(select, [type=checkbox])")) target.form.requestSubmit();
});

// A double click would start two rounds. The pause ends, because a download leaves the page where it is.
const PAUSE_MS = 3000;
let sent = {};

document.addEventListener("submit", (event) => {
  const { target: form, submitter, timeStamp } = event;
  const again = form === sent.form && submitter === sent.submitter && timeStamp - sent.timeStamp < PAUSE_MS;
  const question = form.dataset.confirm;
  if ((again && submitter && form.method === "post") || (question && !confirm(question))) event.preventDefault();
  if (!event.defaultPrevented) sent = { form, submitter, timeStamp };
});

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("input[readonly]")) target.select();
});

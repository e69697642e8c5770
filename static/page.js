// Small conveniences. Every page works without them.

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change] :is(select, [type=checkbox])")) target.form.requestSubmit();
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("input[readonly]")) target.select();
});

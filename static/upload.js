// Takes a file that is dropped anywhere on the page, and sends it as soon as it is chosen.

const form = document.querySelector("form.drop");
const input = form.querySelector("[type=file]");
const status = form.querySelector("[role=status]");
const progress = form.querySelector("progress");

function show(message, busy) {
  status.textContent = message;
  progress.hidden = !busy;
}

input.addEventListener("change", () => input.files.length && form.requestSubmit());

form.addEventListener("submit", (event) => {
  const [{ name, size }] = input.files;
  const limit = Number(form.dataset.limit);
  if (size <= limit) return show(`Uploading ${name}…`, true);
  event.preventDefault();
  show(`${name} is larger than ${limit >> 20} MB. Split it into several files.`, false);
});

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("over");
});

document.addEventListener("dragleave", () => form.classList.remove("over"));

document.addEventListener("drop", (event) => {
  event.preventDefault();
  form.classList.remove("over");
  if (event.dataTransfer.files.length !== 1) return show("Drop one file at a time.", false);
  input.files = event.dataTransfer.files;
  form.requestSubmit();
});

addEventListener("pageshow", () => show("", false));

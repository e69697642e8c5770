// The answer being given: the marks on each question, the label that they give, and the note.
//
// Events: "change"; and "submit" when Enter has no other question to move to.

import { promptOf, questions, titleOf } from "./card.js";
import { bench, byId, make, setPressed } from "./elements.js";
import { Marks } from "./marks.js";

const groups = [...bench.querySelectorAll(".question")];
const choices = groups.map((group) => [...group.querySelectorAll(".choice")]);
const names = new Intl.ListFormat("en-GB");

class Sheet extends EventTarget {
  marks = new Marks();
  active = questions[0];

  get note() {
    return byId("note").value.trim();
  }

  fill(answers, note = "") {
    this.marks = new Marks(answers);
    this.active = this.marks.open[0] ?? questions[0];
    byId("note").value = note;
    this.draw();
  }

  mark(question, key) {
    this.marks.toggle(question, key);
    this.active = question;
    // One choice is the whole answer where there is no precedence.
    if (!question.precedence.length) this.active = this.#nextOpen ?? question;
    this.draw();
  }

  markNumber(number) {
    const label = this.active.labels[number - 1];
    if (label) this.mark(this.active, label.key);
    else this.complain(`No label has the key ${number}.`);
  }

  clear() {
    this.marks.clear(this.active);
    this.draw();
  }

  step(by) {
    this.active = questions.at((questions.indexOf(this.active) + by) % questions.length);
    this.draw();
  }

  advance() {
    if (!this.#nextOpen) return this.dispatchEvent(new Event("submit"));
    this.active = this.#nextOpen;
    this.draw();
  }

  /** What an answer to every question still needs, if anything. */
  get lack() {
    if (!this.marks.open.length) return "";
    return questions.length > 1 ? `Still open: ${promptOf(this.active)}` : "Mark a label first.";
  }

  complain(words) {
    byId("complaint").textContent = words;
  }

  draw() {
    questions.forEach((question, index) => {
      const issues = this.marks.issues(question);
      groups[index].setAttribute("aria-current", question === this.active);
      for (const button of choices[index]) {
        setPressed(button, issues.includes(button.value));
        button.classList.toggle("outranked", issues.indexOf(button.value) > 0);
      }
    });
    if (questions.length > 1) groups[questions.indexOf(this.active)].scrollIntoView({ block: "nearest" });
    setPressed(byId("out-of-scope"), this.marks.outOfScope);
    const why = questions.map((question) => this.#outranking(question)).filter(Boolean).join(". ");
    byId("derived").replaceChildren(make("strong", "", this.marks.summary), " ", make("span", "muted", why));
    byId("submit-name").textContent = this.#nextOpen ? "Next" : "Submit";
    this.complain("");
    this.dispatchEvent(new Event("change"));
  }

  get #nextOpen() {
    const { open } = this.marks;
    if (open.includes(this.active)) return undefined;
    return open.find((question) => questions.indexOf(question) > questions.indexOf(this.active)) ?? open[0];
  }

  #outranking(question) {
    const [first, ...others] = this.marks.issues(question).map((key) => titleOf(question, key));
    return others.length ? `${first} outranks ${names.format(others)}` : "";
  }
}

export const sheet = new Sheet();

questions.forEach((question, index) => {
  for (const button of choices[index]) {
    button.onclick = () => sheet.mark(question, button.value);
    // A browser does not break a line at an underscore, and would break a long key in the middle of a word.
    const name = button.querySelector(".name");
    name.replaceChildren(...name.textContent.split(/(?<=_)/).flatMap((word) => [word, make("wbr")]));
  }
});
byId("out-of-scope").onclick = () => {
  sheet.marks.toggleOutOfScope();
  sheet.active = questions[0];
  sheet.draw();
};
byId("submit").onclick = () => sheet.advance();
byId("note").oninput = () => sheet.complain("");

// The issues marked on one ticket. The label derived here is a preview: the server derives the one that counts.

import { OUT_OF_SCOPE, forQuestion, labelOf, questions, titleOf } from "./card.js";

export class Marks {
  #marked = new Map();

  /** Answers given under an earlier card lose whatever this one does not allow. */
  constructor(answers = {}) {
    for (const question of questions) {
      const known = (forQuestion(answers, question) ?? []).filter((key) => key === OUT_OF_SCOPE || labelOf(question, key));
      this.#marked.set(question, known.length > 1 && !question.precedence.length ? [] : known);
    }
  }

  get answers() {
    return Object.fromEntries(this.#answered.map((question) => [question.key, this.issues(question)]));
  }

  get open() {
    return questions.filter((question) => !this.label(question));
  }

  get outOfScope() {
    return questions.every((question) => this.label(question) === OUT_OF_SCOPE);
  }

  get summary() {
    const titles = this.#answered.map((question) => titleOf(question, this.label(question)));
    return (this.outOfScope ? titles.slice(0, 1) : titles).join(" · ");
  }

  /** The one that outranks the others comes first. */
  issues(question) {
    const { precedence } = question;
    return this.#marked.get(question).toSorted((a, b) => precedence.indexOf(a) - precedence.indexOf(b));
  }

  label(question) {
    return this.issues(question)[0];
  }

  toggle(question, key) {
    if (this.outOfScope) this.toggleOutOfScope();
    const before = question.precedence.length ? this.issues(question).filter((each) => each !== OUT_OF_SCOPE) : [];
    this.#marked.set(question, before.includes(key) ? before.filter((each) => each !== key) : [...before, key]);
  }

  toggleOutOfScope() {
    const marked = this.outOfScope ? [] : [OUT_OF_SCOPE];
    for (const question of questions) this.#marked.set(question, marked);
  }

  clear(question) {
    if (this.outOfScope) this.toggleOutOfScope();
    this.#marked.set(question, []);
  }

  get #answered() {
    return questions.filter((question) => this.label(question));
  }
}

// The card that this page was made from.

import { bench, byId } from "./elements.js";

export const OUT_OF_SCOPE = "out_of_scope";

export const card = JSON.parse(byId("card-data").textContent);
export const cardVersion = Number(bench.dataset.version);
export const { questions } = card;

export const labelOf = (question, key) => question.labels.find((label) => label.key === key);

export const titleOf = (question, key) => (key === OUT_OF_SCOPE ? "Out of scope" : labelOf(question, key)?.name || key);

export const promptOf = (question) => question.prompt || question.key;

/** What answers, issues or labels hold for a question. A key such as "constructor" must not find Object's own. */
export const forQuestion = (values, question) => (Object.hasOwn(values, question.key) ? values[question.key] : undefined);

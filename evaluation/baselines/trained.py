"""A small model trained on dev: logistic regression on the TF-IDF of words."""

import zlib
from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, Field

from evaluation.baselines.base import Baseline, Dev, Routes, Tickets
from evaluation.baselines.constant import most_common
from evaluation.plan_fields import number
from evaluation.scoring.inputs import NO_LABEL
from evaluation.scoring.outcomes import Ints
from labeling.card import Card, Question

FOLDS = 5
# These bound the time that a run spends here, whatever the size of the gold set.
MOST_EXAMPLES, MOST_CHARACTERS, MOST_WORDS = 5_000, 1_000, 10_000
_SEED = 0
_AT_ONCE = 10_000


class Trained(Baseline):
    threshold: Annotated[float, BeforeValidator(lambda text: number(text, percent_allowed=True)), Field(le=1)] = 0

    title = "Trained model"
    explanation = "A small model of the ticket's words, trained on dev."
    on_dev = f"Cross-validated in {FOLDS} folds, so no ticket is answered by a model that was trained on it."
    reads_text = True
    is_quick = False

    @property
    def in_words(self) -> list[str]:
        return [f"It abstains below a confidence of {self.threshold:g}."] if self.threshold else []

    def routes(self, card: Card, question: Question, tickets: Tickets, dev: Dev) -> Routes:
        examples, labels = _beginnings(dev.tickets), dev.labels[question.key]
        if tickets is dev.tickets:
            # By text, so that repeats of one ticket cannot teach each other.
            folds = np.array([zlib.crc32(" ".join(text.casefold().split()).encode()) % FOLDS for text in examples])
            answers = np.empty_like(labels)
            for held in (folds == fold for fold in np.unique(folds)):
                answers[held] = self._predict(examples[~held], labels[~held], examples[held])
        else:
            answers = self._predict(examples, labels, _beginnings(tickets))
        codes = np.array([*range(len(question.labels)), NO_LABEL])
        return Routes(list(question.titles.values()), codes, answers % len(codes))

    def _predict(self, examples: np.ndarray, labels: Ints, texts: np.ndarray) -> Ints:
        # Imported here, because it takes a second that most runs have no use for.
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import LogisticRegression
        from threadpoolctl import threadpool_limits

        chosen = np.random.default_rng(_SEED).permutation(len(labels))[:MOST_EXAMPLES]
        examples, labels = examples[chosen], labels[chosen]
        words = TfidfVectorizer(max_features=MOST_WORDS, sublinear_tf=True)
        if len(set(labels.tolist())) < 2 or not any(map(words.build_analyzer(), examples)):
            return np.full(len(texts), most_common(labels))
        # With one thread the sums are taken in one order, so the number of cores cannot change an answer.
        with threadpool_limits(1):
            model = LogisticRegression(C=10, max_iter=300).fit(words.fit_transform(examples), labels)
        answers = []
        for start in range(0, len(texts), _AT_ONCE):
            chances = model.predict_proba(words.transform(texts[start : start + _AT_ONCE]))
            answers.append(np.where(chances.max(axis=1) < self.threshold, NO_LABEL, model.classes_[chances.argmax(1)]))
        return np.concatenate(answers)


def _beginnings(tickets: Tickets) -> np.ndarray:
    return np.array([text[:MOST_CHARACTERS] for text in tickets.texts], dtype=object)

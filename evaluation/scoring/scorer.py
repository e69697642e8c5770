"""Measures any quantity on one candidate's answers to one split."""

import hashlib
import json
from collections.abc import Mapping

import numpy as np

from evaluation.plan import Plan
from evaluation.scoring import slices
from evaluation.scoring.inputs import NO_LABEL, Answers, Split
from evaluation.scoring.measurement import ALL, Measurement, Method, Quantity
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.outcomes import Outcomes
from evaluation.scoring.thresholds import apply_threshold
from labeling.card import Card, Question


class Scorer:
    def __init__(
        self,
        card: Card,
        plan: Plan,
        split: Split,
        answers: Answers,
        *,
        thresholds: Mapping[str, float | None],
        tail: float,
        seed: int,
    ) -> None:
        def outcomes(question: Question) -> Outcomes:
            classes = {key: code for code, key in enumerate(question.titles)}
            truth, costs = split.labels[question.key], plan.for_question(question).costs
            answer = apply_threshold(answers, question.key, thresholds.get(question.key))
            return Outcomes(
                classes,
                truth % len(classes),  # NO_LABEL becomes the last class
                answer % len(classes),
                split_has_out_of_scope=bool((truth == NO_LABEL).any()),
                prices=costs.prices(card, question) if costs else None,
                latency_ms=answers.latency_ms,
            )

        self.outcomes = {question.key: outcomes(question) for question in card.questions}
        shared = slices.shared_columns(split)
        self.columns = {
            key: slices.question_columns(shared, each, split.several_issues[key]) for key, each in self.outcomes.items()
        }
        self._tail, self._proportions, self._seed = tail, plan.proportions, seed
        self._measured: dict[Quantity, Measurement] = {}

    def measure(self, quantity: Quantity) -> Measurement:
        if quantity not in self._measured:
            self._measured[quantity] = self._measure(quantity)
        return self._measured[quantity]

    def _measure(self, quantity: Quantity) -> Measurement:
        question = quantity.question or next(iter(self.outcomes))
        outcomes = self.outcomes[question]
        if quantity.slice != ALL:
            column, value = slices.parts(quantity.slice)
            outcomes = outcomes.among(self.columns[question][column].has(value))
        if not outcomes.total:
            where = "" if quantity.slice == ALL else f" where {quantity.slice}"
            return Measurement(None, reason=f"There are no tickets{where}.")
        method = Method(self._tail, self._proportions, self._stream(quantity))
        return METRICS[quantity.metric].measure(outcomes, quantity, method)

    def _stream(self, quantity: Quantity) -> np.random.Generator:
        """Moving a criterion, changing its target or adding another must not redraw its interval."""
        named = {field: value for field, value in vars(quantity).items() if value}
        digest = hashlib.sha256(json.dumps([self._seed, named], sort_keys=True).encode()).digest()
        return np.random.default_rng(int.from_bytes(digest))

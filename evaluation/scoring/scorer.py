"""Measures any quantity on one candidate's answers to one split."""

import hashlib
import json
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from evaluation.plan import Plan
from evaluation.scoring import slices
from evaluation.scoring.delivery import Fallback, deliver, fell_back, waits
from evaluation.scoring.inputs import NO_LABEL, Answers, Split
from evaluation.scoring.measurement import ALL, Measurement, Method, Quantity
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.outcomes import Outcomes, with_violations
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
        fallback: Fallback = None,
    ) -> None:
        delivered = deliver(card, plan, answers, thresholds, fallback)
        fell, latency_ms = fell_back(answers, plan), waits(answers, plan)

        def outcomes(question: Question) -> Outcomes:
            classes = {key: code for code, key in enumerate(question.titles)}
            truth, costs = split.labels[question.key], plan.for_question(question).costs
            return Outcomes(
                classes,
                truth % len(classes),  # NO_LABEL becomes the last class
                delivered[question.key],
                split_has_out_of_scope=bool((truth == NO_LABEL).any()),
                fell_back=fell,
                failed=answers.failed,
                prices=with_violations(costs.prices(card, question)) if costs else None,
                latency_ms=latency_ms,
            )

        self.outcomes = {question.key: outcomes(question) for question in card.questions}
        self._split = split
        self._tail, self._proportions, self._seed = tail, plan.proportions, seed
        self._measured: dict[Quantity, Measurement] = {}

    @cached_property
    def columns(self) -> dict[str, dict[str, slices.Column]]:
        """By question. Coding them is slow, and a baseline needs them only for a criterion on a slice."""
        shared, several = slices.shared_columns(self._split), self._split.several_issues
        return {key: slices.question_columns(shared, each, several[key]) for key, each in self.outcomes.items()}

    def measure(self, quantity: Quantity) -> Measurement:
        if quantity not in self._measured:
            self._measured[quantity] = self._measure(quantity)
        return self._measured[quantity]

    def slice_of(self, quantity: Quantity) -> Outcomes:
        question = quantity.question or next(iter(self.outcomes))
        outcomes = self.outcomes[question]
        if quantity.slice != ALL:
            column, value = slices.parts(quantity.slice)
            outcomes = outcomes.among(self.columns[question][column].has(value))
        return outcomes

    def _measure(self, quantity: Quantity) -> Measurement:
        outcomes = self.slice_of(quantity)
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

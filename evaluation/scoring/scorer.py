"""Measures any quantity on one candidate's answers to one split."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from evaluation.plan import Plan
from evaluation.scoring import slices
from evaluation.scoring.confidences import confidences_of
from evaluation.scoring.delivery import Fallback, Thresholds, deliver, fell_back, waits
from evaluation.scoring.inputs import NO_LABEL, Answers, Incumbent, Split
from evaluation.scoring.measurement import ALL, Measurement, Method, Quantity
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.outcomes import Bools, Ints, Outcomes, with_violations
from labeling.card import Card, Question


class Scorer:
    def __init__(
        self,
        card: Card,
        plan: Plan,
        split: Split,
        answers: Answers,
        *,
        thresholds: Thresholds,
        tail: float,
        seed: int,
        fallback: Fallback = None,
        temperatures: Mapping[str, float | None] | None = None,
        incumbent: Incumbent | None = None,
    ) -> None:
        delivered = deliver(card, plan, answers, thresholds, fallback)
        fell, latency_ms = fell_back(answers, plan), waits(answers, plan)
        group = _groups(split.columns[plan.stability.group]) if plan.stability and split.times is not None else None
        self.temperatures = temperatures or {}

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
                confidences=confidences_of(truth, answers, question.key, self.temperatures.get(question.key)),
                group=group,
                time=split.times,
            )

        self.outcomes = {question.key: outcomes(question) for question in card.questions}
        self.of_incumbent: dict[str, Outcomes] = {}
        for key, codes in (incumbent.delivered if incumbent else {}).items():
            stated = incumbent and incumbent.answers and confidences_of(split.labels[key], incumbent.answers, key, None)
            self.of_incumbent[key] = replace(self.outcomes[key], answer=codes, confidences=stated or None)
        self._split = split
        self._kept: Bools | None = None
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

    def value(self, quantity: Quantity, of_incumbent: bool = False) -> float | None:
        """Without the work of an interval."""
        outcomes = self.slice_of(quantity, of_incumbent)
        method = Method(self._tail, self._proportions, self._stream(quantity), draws=1)
        return METRICS[quantity.metric].measure(outcomes, quantity, method).value if outcomes.total else None

    def only(self, kept: Bools) -> Self:
        """A scorer that measures on these tickets alone."""
        narrowed = copy(self)
        narrowed._kept, narrowed._measured = kept, {}
        return narrowed

    def slice_of(self, quantity: Quantity, of_incumbent: bool = False) -> Outcomes:
        question, chosen = quantity.question or next(iter(self.outcomes)), self._kept
        if quantity.slice != ALL:
            column, value = slices.parts(quantity.slice)
            chosen = self.columns[question][column].has(value) & (True if chosen is None else chosen)
        outcomes = (self.of_incumbent if of_incumbent else self.outcomes)[question]
        return outcomes if chosen is None else outcomes.among(chosen)

    def _measure(self, quantity: Quantity) -> Measurement:
        outcomes, metric = self.slice_of(quantity), METRICS[quantity.metric]
        if not outcomes.total:
            where = "" if quantity.slice == ALL else f" where {quantity.slice}"
            return Measurement(None, reason=f"There are no tickets{where}.")
        method = Method(self._tail, self._proportions, self._stream(quantity))
        if not quantity.change:
            return metric.measure(outcomes, quantity, method)
        assert metric.compare
        other = self.slice_of(quantity, of_incumbent=True)
        differ = int((outcomes.answer != other.answer).sum())
        return replace(metric.compare(outcomes, other, quantity, method), numerator=differ, denominator=outcomes.total)

    def _stream(self, quantity: Quantity) -> np.random.Generator:
        """Moving a criterion, changing its target or adding another must not redraw its interval."""
        named = {field: value for field, value in vars(quantity).items() if value}
        digest = hashlib.sha256(json.dumps([self._seed, named], sort_keys=True).encode()).digest()
        return np.random.default_rng(int.from_bytes(digest))


def _groups(cells: Sequence[str]) -> Ints:
    """A ticket without a group is one by itself."""
    column = slices.Column.of(cells)
    return np.where(column.has(""), len(column.values) + np.arange(len(cells)), column.codes)

"""Measures any quantity on one candidate's answers to one split."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from evaluation.plan import LEAST_COST, Plan
from evaluation.scoring import differing, slices
from evaluation.scoring.confidences import confidences_of
from evaluation.scoring.delivery import Fallback, Thresholds, deliver, fell_back, waits
from evaluation.scoring.inputs import NO_LABEL, Answers, Incumbent, Split
from evaluation.scoring.measurement import ALL, Measurement, Method, Quantity
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.outcomes import Bools, Ints, Outcomes, with_violations
from evaluation.scoring.weighting import Weighting
from labeling.card import Card, Question
from labeling.stats.strata import Strata

# Where a weighted figure is only shown. A scorecard has hundreds, and none has a closed form.
_DRAWS_TO_SHOW = 4_000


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
        self.temperatures, self.weighting = temperatures or {}, split.weighting
        strata = split.weighting.strata if split.weighting else None
        weights = strata.weights if strata else None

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
                confidences=confidences_of(truth, answers, question.key, self.temperatures.get(question.key), weights),
                group=group,
                time=split.times,
                strata=strata,
            )

        self.outcomes = {question.key: outcomes(question) for question in card.questions}
        self.of_incumbent: dict[str, Outcomes] = {}
        for key, codes in (incumbent.delivered if incumbent else {}).items():
            given = incumbent and incumbent.answers
            stated = given and confidences_of(split.labels[key], given, key, None, weights)
            self.of_incumbent[key] = replace(self.outcomes[key], answer=codes, confidences=stated or None)
        self._split = split
        # By question, if these answers made the strata and nothing can put another label in their place.
        self._stratifying = {
            key: answers.labels[key]
            for key in (q.key for q in card.questions if plan.for_question(q).threshold != LEAST_COST)
            if split.weighting and split.weighting.made_by is answers and not plan.deadline_ms and not fell.any()
        }
        self._kept: Bools | None = None
        self._tail, self._proportions, self._seed = tail, plan.proportions, seed
        self._measured: dict[Quantity, Measurement] = {}

    @cached_property
    def columns(self) -> dict[str, dict[str, slices.Column]]:
        """By question. Coding them is slow, and a baseline needs them only for a criterion on a slice."""
        shared, several = slices.shared_columns(self._split), self._split.several_issues
        return {key: slices.question_columns(shared, each, several[key]) for key, each in self.outcomes.items()}

    @property
    def is_comparison(self) -> bool:
        return bool(self.weighting and self.weighting.is_comparison)

    def measure(self, quantity: Quantity) -> Measurement:
        if quantity not in self._measured:
            self._measured[quantity] = self.measure_with(quantity, draws=None)
        return self._measured[quantity]

    def to_show(self, quantity: Quantity) -> Measurement:
        """No verdict rests on it. It is a criterion's own measurement, if that was taken first."""
        if self.weighting and quantity not in self._measured:
            return self.measure_with(quantity, _DRAWS_TO_SHOW)
        return self.measure(quantity)

    def value(self, quantity: Quantity, of_incumbent: bool = False) -> float | None:
        """Without the work of an interval."""
        outcomes = self.slice_of(quantity, of_incumbent)
        if self.is_comparison or not outcomes.total:
            return None
        method = Method(self._tail, self._proportions, self._stream(quantity), 1, outcomes.strata)
        return METRICS[quantity.metric].measure(outcomes, quantity, method).value

    def only(self, kept: Bools) -> Self:
        """A scorer that measures on these tickets alone."""
        narrowed = copy(self)
        narrowed._kept, narrowed._measured = kept, {}
        return narrowed

    def on(self, places: Ints, weighting: Weighting | None) -> Self:
        """A scorer of another sample, which is made of these tickets and may hold each many times."""
        strata, other = weighting.strata if weighting else None, copy(self)

        def sampled(whole: Outcomes) -> Outcomes:
            part = whole.among(places)
            stated = part.confidences and replace(part.confidences, weights=strata.weights if strata else None)
            return replace(part, strata=strata, confidences=stated)

        other.weighting, other._measured = weighting, {}
        other.outcomes = {key: sampled(each) for key, each in self.outcomes.items()}
        other.of_incumbent = {key: sampled(each) for key, each in self.of_incumbent.items()}
        other._stratifying = {key: codes[places] for key, codes in self._stratifying.items()}
        other.columns = {
            key: {name: replace(each, codes=each.codes[places]) for name, each in own.items()}
            for key, own in self.columns.items()
        }
        return other

    def slice_of(self, quantity: Quantity, of_incumbent: bool = False) -> Outcomes:
        question, chosen = quantity.question or next(iter(self.outcomes)), self._kept
        if quantity.slice != ALL:
            column, value = slices.parts(quantity.slice)
            chosen = self.columns[question][column].has(value) & (True if chosen is None else chosen)
        outcomes = (self.of_incumbent if of_incumbent else self.outcomes)[question]
        return outcomes if chosen is None else outcomes.among(chosen)

    def measure_with(self, quantity: Quantity, draws: int | None, tail: float | None = None) -> Measurement:
        outcomes, metric = self.slice_of(quantity), METRICS[quantity.metric]
        if not outcomes.total:
            where = "" if quantity.slice == ALL else f" where {quantity.slice}"
            return Measurement(None, reason=f"There are no tickets{where}.")
        if self.weighting and self.is_comparison and quantity != differing.compared_quantity(self.weighting):
            return differing.UNKNOWN
        strata = self._strata(quantity, outcomes)
        method = Method(tail or self._tail, self._proportions, self._stream(quantity), draws, strata)
        if not quantity.change:
            return metric.measure(outcomes, quantity, method)
        assert metric.compare
        other = self.slice_of(quantity, of_incumbent=True)
        if self.is_comparison:
            found = differing.accuracy_change(outcomes, other, method)
        else:
            found = metric.compare(outcomes, other, quantity, method)
        return replace(found, numerator=int((outcomes.answer != other.answer).sum()), denominator=outcomes.total)

    def _strata(self, quantity: Quantity, outcomes: Outcomes) -> Strata | None:
        """An unseen ticket may be in any stratum, unless the design sorted tickets by what this quantity is about."""
        if not self.weighting or not outcomes.strata:
            return None
        basis, (column, value) = self.weighting.basis, slices.parts(quantity.slice)
        question = quantity.question or next(iter(self.outcomes))
        if column and column == basis["column"] and column not in slices.BUILT_IN:
            return outcomes.strata.within(self.weighting.homes_of(self.columns[question][column].has(value)))
        is_stratified = basis["by"] == "label" and basis["question"] == question and question in self._stratifying
        if is_stratified and quantity.metric == "precision" and not quantity.change:
            given = self._stratifying[question] % len(outcomes.classes) == outcomes.classes[quantity.label]
            return outcomes.strata.within(self.weighting.homes_of(given))
        return outcomes.strata

    def _stream(self, quantity: Quantity) -> np.random.Generator:
        """Moving a criterion, changing its target or adding another must not redraw its interval."""
        named = {field: value for field, value in vars(quantity).items() if value}
        digest = hashlib.sha256(json.dumps([self._seed, named], sort_keys=True).encode()).digest()
        return np.random.default_rng(int.from_bytes(digest))


def _groups(cells: Sequence[str]) -> Ints:
    """A ticket without a group is one by itself."""
    column = slices.Column.of(cells)
    return np.where(column.has(""), len(column.values) + np.arange(len(cells)), column.codes)

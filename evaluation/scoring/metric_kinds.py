"""What a metric is, and the few ways in which one is made."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from evaluation.scoring.measurement import Measurement, Method, Quantity
from evaluation.scoring.outcomes import WRONG, Bools, Cells, Ints, Outcomes
from evaluation.scoring.ratios import Terms, ratio, ratio_change
from evaluation.scoring.shares import weighted_percentile, weighted_share
from labeling.stats.intervals import clopper_pearson, percentile, wilson
from workspace.text import counted

Unit = Literal["rate", "count", "cost", "ms", "score"]
Need = Literal["costs", "latency", "deadline", "confidence", "temperature", "order"]
Measure = Callable[[Outcomes, Quantity, Method], Measurement]
Compare = Callable[[Outcomes, Outcomes, Quantity, Method], Measurement]

OF_CONFIDENCE = ("confidence", "temperature")
OF_MORE_THAN_ANSWERS = (*OF_CONFIDENCE, "order")
QUALIFIERS = ("label", "truth", "answer", "exclude", "duration", "merge")


@dataclass(frozen=True)
class Metric:
    title: str
    explanation: str
    unit: Unit
    measure: Measure
    compare: Compare | None = None  # the candidate's outcomes with the incumbent's
    takes: tuple[str, ...] = ()  # of QUALIFIERS; every metric also takes a question and a slice
    requires: tuple[str, ...] = ()
    needs: Need | None = None
    of_calls: bool = False  # a baseline makes no call and states no confidence, so it is not judged on this
    per_question: bool = True
    proportion: bool = False  # whether the plan's `proportions` chooses its interval
    relative: bool = True  # whether its change can be judged as a share


class Kinds(NamedTuple):
    """Tickets, or cells of them, as a proportion sees them."""

    truth: Ints
    answer: Ints
    label: int  # the code of the criterion's label
    none: int  # the code of out of scope and of abstaining

    @property
    def accurate(self) -> Bools:
        return np.equal(self.truth, self.answer)

    @property
    def answered(self) -> Bools:
        return np.not_equal(self.answer, self.none)


def proportion(
    title: str,
    explanation: str,
    hit: Callable[[Kinds], Bools],
    among: Callable[[Kinds], Bools] = lambda kinds: np.ones(len(kinds.truth), dtype=bool),
    if_none: str | None = None,
    of_label: bool = False,
) -> Metric:
    def masks(tickets: Outcomes | Cells, classes: dict[str, int], quantity: Quantity) -> tuple[Bools, Bools]:
        kinds = Kinds(tickets.truth, tickets.answer, classes.get(quantity.label, -1), len(classes) - 1)
        counts = among(kinds)
        return hit(kinds) & counts, counts

    def measure(outcomes: Outcomes, quantity: Quantity, method: Method) -> Measurement:
        cells = outcomes.cells
        hits, total = (int(cells.count @ mask) for mask in masks(cells, outcomes.classes, quantity))
        if not total:
            return Measurement(None, reason=if_none, numerator=0)
        if method.strata:
            return weighted_share(*masks(outcomes, outcomes.classes, quantity), method)
        return _share(hits, total, method)

    def terms(outcomes: Outcomes, quantity: Quantity) -> Terms:
        hits, counts = masks(outcomes, outcomes.classes, quantity)
        return Terms(hits.astype(float), counts.astype(float))

    label = ("label",) if of_label else ()
    return Metric(title, explanation, "rate", measure, by_terms(terms), takes=label, requires=label, proportion=True)


def share_of_all(hit: Bools, method: Method) -> Measurement:
    if method.strata:
        return weighted_share(hit, np.ones_like(hit), method)
    return _share(int(hit.sum()), len(hit), method)


def _share(hits: int, total: int, method: Method) -> Measurement:
    interval = wilson if method.proportions == "wilson" else clopper_pearson
    return Measurement.of(interval(hits, total, method.tail), hits, total)


def by_terms(terms: Callable[[Outcomes, Quantity], Terms]) -> Compare:
    return lambda own, other, asked, method: ratio_change(terms(own, asked), terms(other, asked), asked, method)


def of_terms(
    title: str, explanation: str, unit: Unit, terms: Callable[[Outcomes, Quantity], Terms], **traits: Any
) -> Metric:
    def measure(outcomes: Outcomes, quantity: Quantity, method: Method) -> Measurement:
        own = terms(outcomes, quantity)
        return replace(ratio(own, method), numerator=int(own.top.sum()) if unit == "rate" else None)

    return Metric(title, explanation, unit, measure, by_terms(terms), **traits)


def latency(percent: int) -> Metric:
    def measure(outcomes: Outcomes, quantity: Quantity, method: Method) -> Measurement:
        assert outcomes.latency_ms is not None
        if method.strata:
            estimate = weighted_percentile(outcomes.latency_ms, percent / 100, method)
        else:
            estimate = percentile(outcomes.latency_ms, percent / 100, method.tail)
        if outcomes.failed is not None and outcomes.failed.any():
            never = outcomes.latency_ms[outcomes.failed].min()
            if estimate.high is None or estimate.high >= never:
                calls = counted(int(outcomes.failed.sum()), "call")
                reason = f"It has no upper bound, because {calls} failed or ran out of time."
                estimate = replace(estimate, high=None, reason=reason)
        return Measurement.of(estimate, None, outcomes.total)

    explanation = f"The time within which the candidate dealt with {percent}% of the tickets."
    return Metric(f"Latency p{percent}", explanation, "ms", measure, needs="latency", of_calls=True, per_question=False)


def errors(outcomes: Outcomes, quantity: Quantity, method: Method) -> Measurement:
    if quantity.truth:
        outcomes = outcomes.among(outcomes.truth == outcomes.classes[quantity.truth])
    if not outcomes.total:
        return Measurement(None, reason="No ticket has this label.", numerator=0)
    wrong = outcomes.kinds == WRONG
    if quantity.answer:
        wrong &= outcomes.answer == outcomes.classes[quantity.answer]
    return blocker(wrong)


def blocker(found: Bools) -> Measurement:
    count = int(found.sum())
    reason = "A blocker is judged on its count, with no interval."
    return Measurement(count, reason=reason, numerator=count, denominator=len(found))

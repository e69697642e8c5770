"""Every metric that a criterion can name. A new metric is one new entry in `METRICS`.

A metric is given the outcomes of one slice, which is never empty, and knows nothing about slices.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, SupportsInt

from evaluation.scoring.cost import mean_cost
from evaluation.scoring.f1 import label_f1, macro_f1, weighted_f1
from evaluation.scoring.measurement import Measurement, Method, Quantity
from evaluation.scoring.outcomes import WRONG, Bools, Outcomes
from labeling.stats.intervals import clopper_pearson, percentile, wilson
from workspace.text import counted

Unit = Literal["rate", "count", "cost", "ms"]
Measure = Callable[[Outcomes, Quantity, Method], Measurement]

QUALIFIERS = ("label", "truth", "answer", "exclude")


@dataclass(frozen=True)
class Metric:
    title: str
    explanation: str
    unit: Unit
    measure: Measure
    takes: tuple[str, ...] = ()  # of QUALIFIERS; every metric also takes a question and a slice
    requires: tuple[str, ...] = ()
    needs: Literal["costs", "latency", "deadline"] | None = None
    of_calls: bool = False  # a baseline makes no call, so it is not judged on this
    per_question: bool = True
    proportion: bool = False  # whether the plan's `proportions` chooses its interval


def _proportion(
    title: str,
    explanation: str,
    counts: Callable[[Outcomes, int], tuple[SupportsInt, SupportsInt]],
    if_none: str | None = None,
    of_label: bool = False,
) -> Metric:
    """`counts` takes the outcomes and the label's code, which is out of scope's when no label is named."""

    def measure(outcomes: Outcomes, quantity: Quantity, method: Method) -> Measurement:
        hits, total = map(int, counts(outcomes, outcomes.classes.get(quantity.label, -1)))
        if not total:
            return Measurement(None, reason=if_none, numerator=0)
        interval = wilson if method.proportions == "wilson" else clopper_pearson
        return Measurement.of(interval(hits, total, method.tail), hits, total)

    label = ("label",) if of_label else ()
    return Metric(title, explanation, "rate", measure, takes=label, requires=label, proportion=True)


def _latency(percent: int) -> Metric:
    def measure(outcomes: Outcomes, quantity: Quantity, method: Method) -> Measurement:
        assert outcomes.latency_ms is not None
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


def _errors(outcomes: Outcomes, quantity: Quantity, method: Method) -> Measurement:
    if quantity.truth:
        outcomes = outcomes.among(outcomes.truth == outcomes.classes[quantity.truth])
    if not outcomes.total:
        return Measurement(None, reason="No ticket has this label.", numerator=0)
    wrong = outcomes.kinds == WRONG
    if quantity.answer:
        wrong &= outcomes.answer == outcomes.classes[quantity.answer]
    return _blocker(wrong)


def _blocker(found: Bools) -> Measurement:
    count = int(found.sum())
    reason = "A blocker is judged on its count, with no interval."
    return Measurement(count, reason=reason, numerator=count, denominator=len(found))


METRICS: dict[str, Metric] = {
    "coverage": _proportion(
        "Coverage", "The share of tickets that the candidate answered.", lambda o, _: (o.answered, o.total)
    ),
    "abstention_rate": _proportion(
        "Abstention rate",
        "The share of tickets that the candidate left to a person.",
        lambda o, _: (o.abstained, o.total),
    ),
    "answered_accuracy": _proportion(
        "Answered accuracy",
        "The share of the candidate's answers that were correct. Read it beside coverage.",
        lambda o, _: (o.correct, o.answered),
        "The candidate answered no ticket.",
    ),
    "accuracy": _proportion(
        "Accuracy",
        "The share of all tickets that were answered correctly, or were out of scope and abstained on.",
        lambda o, _: (o.hits.sum(), o.total),
    ),
    "in_scope_accuracy": _proportion(
        "In-scope accuracy",
        "The share of in-scope tickets that were answered correctly.",
        lambda o, out_of_scope: (o.correct, o.total - o.support[out_of_scope]),
        "No ticket is in scope.",
    ),
    "out_of_scope_recall": _proportion(
        "Out-of-scope recall",
        "The share of out-of-scope tickets that the candidate abstained on.",
        lambda o, out_of_scope: (o.hits[out_of_scope], o.support[out_of_scope]),
        "No ticket is out of scope.",
    ),
    "precision": _proportion(
        "Precision",
        "Of the tickets that were given this label, the share that truly have it.",
        lambda o, label: (o.hits[label], o.predicted[label]),
        "No ticket was given this label.",
        of_label=True,
    ),
    "recall": _proportion(
        "Recall",
        "Of the tickets that have this label, the share that were given it. Abstaining is a miss.",
        lambda o, label: (o.hits[label], o.support[label]),
        "No ticket has this label.",
        of_label=True,
    ),
    "f1": Metric(
        "F1",
        "Precision and recall of this label in one number, which is high only when both are.",
        "rate",
        label_f1,
        takes=("label",),
        requires=("label",),
    ),
    "routed_recall": _proportion(
        "Routed recall",
        "Of the tickets that have this label, the share that were given it or left to a person.",
        lambda o, label: (o.support[label] - o.mistakes[label], o.support[label]),
        "No ticket has this label.",
        of_label=True,
    ),
    "macro_f1": Metric(
        "Macro F1",
        "The mean of the labels' F1, in which a rare label counts as much as a common one.",
        "rate",
        macro_f1,
        takes=("exclude",),
    ),
    "weighted_f1": Metric(
        "Weighted F1",
        "The mean of the labels' F1, in which each label counts by its number of tickets.",
        "rate",
        weighted_f1,
    ),
    "errors": Metric(
        "Number of wrong answers",
        "A blocker: a count of wrong answers, optionally of one true label and one answer.",
        "count",
        _errors,
        takes=("truth", "answer"),
    ),
    "cost": Metric(
        "Cost per ticket",
        "What calls, abstentions and wrong answers cost on average, at the plan's prices.",
        "cost",
        mean_cost,
        needs="costs",
    ),
    "latency_p50": _latency(50),
    "latency_p95": _latency(95),
    "latency_p99": _latency(99),
    "fallback_share": replace(
        _proportion(
            "Fallback share",
            "The share of tickets whose call failed or missed the deadline, and which got the fallback's answer.",
            lambda o, _: (o.fell_back.sum(), o.total),
        ),
        needs="deadline",
        of_calls=True,
        per_question=False,
    ),
    "violations": Metric(
        "Number of violations",
        "A blocker: a count of answers outside the label set.",
        "count",
        lambda outcomes, quantity, method: _blocker(outcomes.violated),
        of_calls=True,
    ),
}

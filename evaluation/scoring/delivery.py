"""The answers that reach the tickets: the candidate's under its threshold, and the fallback's where it gave none."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from evaluation.plan import LEAST_COST, Plan
from evaluation.scoring.inputs import NO_LABEL, Answers
from evaluation.scoring.outcomes import Bools, Ints
from evaluation.scoring.thresholds import apply_threshold, least_cost_answers
from labeling.card import Card
from labeling.stats.dirichlet import Floats

# By question, the fallback's answers to the tickets that fell back and to no others. None leaves them to a person.
Fallback = Mapping[str, Ints] | None
Thresholds = Mapping[str, float | None]  # by question


def fell_back(answers: Answers, plan: Plan) -> Bools:
    """The tickets whose call failed or missed the deadline."""
    fell = np.zeros(len(next(iter(answers.labels.values()))), dtype=bool)
    if answers.failed is not None:
        fell |= answers.failed
    if plan.deadline_ms and answers.latency_ms is not None:
        fell |= answers.latency_ms > plan.deadline_ms
    return fell


def in_time(answers: Answers, plan: Plan) -> Answers:
    """Without the answers that came too late, which no threshold can change."""
    fell = fell_back(answers, plan)
    return replace(
        answers,
        labels={key: np.where(fell, NO_LABEL, labels) for key, labels in answers.labels.items()},
        violations={key: violated & ~fell for key, violated in answers.violations.items()},
    )


def deliver(card: Card, plan: Plan, answers: Answers, thresholds: Thresholds, fallback: Fallback) -> dict[str, Ints]:
    """By question, in the codes of `Outcomes`: the labels, then abstaining, then a violation."""
    fell, timely, delivered = fell_back(answers, plan), in_time(answers, plan), {}
    for question in card.questions:
        key, own = question.key, plan.for_question(question)
        if own.threshold == LEAST_COST and own.costs:
            codes = least_cost_answers(timely, key, own.costs.prices(card, question))
        else:
            codes = apply_threshold(timely, key, thresholds.get(key)).copy()
        if fallback:
            codes[fell] = fallback[key]
        classes = len(question.titles)
        delivered[key] = np.where(timely.violations.get(key, False), classes, codes % classes)
    return delivered


def waits(answers: Answers, plan: Plan) -> Floats | None:
    """The latencies, with each failed call placed after every other and after the deadline.

    Its own time says only when the caller gave up, or how quickly an error came, and would flatter a percentile.
    """
    if answers.latency_ms is None or answers.failed is None:
        return answers.latency_ms
    slowest = np.nanmax(answers.latency_ms, initial=plan.deadline_ms or 0)
    return np.where(answers.failed, np.floor(slowest) + 1, answers.latency_ms)

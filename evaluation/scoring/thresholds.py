"""Abstaining below a confidence, and choosing that confidence on dev; or answering by expected cost instead."""

import numpy as np

from evaluation.plan import LEAST_COST, Plan
from evaluation.scoring.inputs import NO_LABEL, Answers, Split
from evaluation.scoring.outcomes import Ints
from labeling.card import Card
from labeling.stats.dirichlet import Floats
from workspace.errors import Invalid


def choose_thresholds(card: Card, plan: Plan, dev: tuple[Split, Answers] | None) -> dict[str, float | None]:
    """Each question's threshold: the plan's number, the cheapest on dev, or None."""
    plan.check(card)
    chosen: dict[str, float | None] = {}
    for question in card.questions:
        own = plan.for_question(question)
        if own.threshold == "tune":
            assert own.costs is not None
            chosen[question.key] = _tune(question.key, own.costs.prices(card, question), dev)
        else:
            chosen[question.key] = None if own.threshold == LEAST_COST else own.threshold
    return chosen


def apply_threshold(answers: Answers, question: str, threshold: float | None) -> Ints:
    """The answers that stand. One whose confidence equals the threshold does."""
    if not threshold:
        return answers.labels[question]
    confidence = _confidence(answers, question, "A threshold")
    return np.where(confidence < threshold, NO_LABEL, answers.labels[question])


def least_cost_answers(answers: Answers, question: str, prices: Floats) -> Ints:
    """The answer that the probabilities make cheapest, or none if a person is cheaper. An abstention stands."""
    labels = answers.labels[question]
    answered = labels != NO_LABEL
    chances = answers.probabilities.get(question, np.full((len(labels), len(prices)), np.nan))[answered]
    if lacking := int(np.isnan(chances[:, 0]).sum()):
        raise Invalid(
            f"Answering by expected cost needs probabilities for every answer to “{question}”, and they are missing "
            f"for {lacking:,} of {answered.sum():,}. Add a “p_” column for each label, or change the plan's threshold."
        )
    # Rounding in the sums must not break a tie, which goes to the first label and to answering.
    expected = chances @ prices
    cheapest = np.argmax(expected <= expected.min(axis=1, keepdims=True) + 1e-9 * prices.max(), axis=1)
    chosen = np.full(len(labels), NO_LABEL)
    chosen[answered] = np.where(cheapest == len(prices) - 1, NO_LABEL, cheapest)
    return chosen


def _confidence(answers: Answers, question: str, purpose: str) -> Floats:
    labels = answers.labels[question]
    confidence = answers.confidence.get(question, np.full(len(labels), np.nan))
    answered = labels != NO_LABEL
    if lacking := int(np.isnan(confidence[answered]).sum()):
        raise Invalid(
            f"{purpose} needs a confidence for every answer to “{question}”, and it is missing for "
            f"{lacking:,} of {answered.sum():,}. Add a “confidence” column, or drop the plan's threshold."
        )
    return confidence


def _tune(question: str, prices: Floats, dev: tuple[Split, Answers] | None) -> float:
    if dev is None or not len(dev[0].sources):
        raise Invalid(
            "Tuning the threshold needs dev tickets and the candidate's predictions for them. "
            "Supply both, or give the plan a number as its threshold."
        )
    split, answers = dev
    answered = answers.labels[question] != NO_LABEL
    confidence = _confidence(answers, question, "Tuning the threshold on dev")[answered]
    truth, answer = split.labels[question][answered], answers.labels[question][answered]

    levels, level_of = np.unique(confidence, return_inverse=True)
    extra_if_abstaining = np.bincount(level_of, prices[truth, NO_LABEL] - prices[truth, answer])
    # A threshold is at most 1, so it cannot withhold an answer that is certain.
    extra = np.concatenate([[0], np.cumsum(extra_if_abstaining[levels < 1])])
    # Of equal costs take the one that answers most, and do not let rounding in the sum break the tie.
    withheld = int(np.argmax(extra <= extra.min() + 1e-9 * prices.max()))
    if not withheld:
        return 0.0
    # Every threshold between two neighbouring confidences costs the same on dev, so take the middle.
    below = levels[withheld - 1]
    middle = (below + levels[withheld]) / 2 if withheld < len(levels) else 1.0
    return float(max(middle, np.nextafter(below, np.inf)))

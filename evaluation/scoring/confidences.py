"""How sure a candidate said it was, beside whether it was right; and temperature scaling (Guo et al. 2017).

Only tickets that it gave a label count, and they count before any threshold.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from evaluation.scoring.inputs import NO_LABEL, Answers
from labeling.stats.dirichlet import Floats

_SMALLEST = 1e-12
_SHARPEST, _FLATTEST = 20.0, 0.05  # of 1 / temperature
_STEPS = 60


@dataclass(frozen=True)
class Confidences:
    """Each array has a place for every ticket, and 0 where the ticket does not count."""

    labeled: NDArray[np.bool_]
    right: NDArray[np.bool_]
    stated: Floats
    squared_error: Floats | None  # summed over the labels, if there are probabilities for three or more
    is_informed: bool  # whether it beats the most common label, on the whole split
    scaled: "Confidences | None" = None  # after temperature scaling
    weights: Floats | None = None

    def among(self, chosen: NDArray[np.bool_] | NDArray[np.int64]) -> Self:
        return replace(
            self,
            labeled=self.labeled[chosen],
            right=self.right[chosen],
            stated=self.stated[chosen],
            squared_error=None if self.squared_error is None else self.squared_error[chosen],
            scaled=self.scaled and self.scaled.among(chosen),
            weights=None if self.weights is None else self.weights[chosen],
        )


def unstated(answers: Answers, question: str) -> int:
    """The labels that came without a confidence."""
    labeled = answers.labels[question] != NO_LABEL
    return int((labeled & np.isnan(answers.confidence.get(question, np.nan))).sum())


def confidences_of(
    truth: NDArray[np.int64], answers: Answers, question: str, temperature: float | None, weights: Floats | None = None
) -> Confidences | None:
    given = answers.labels[question]
    labeled = given != NO_LABEL
    if not labeled.any() or unstated(answers, question):
        return None
    right = labeled & (given == truth)
    counted = labeled * (1.0 if weights is None else weights)
    # Out of scope is no rival: these answers are all labels, and it is the threshold that finds such tickets.
    by_label = np.bincount(truth - NO_LABEL, counted)[1:]
    is_informed = bool(counted @ right > by_label.max(initial=0) + 1e-6)
    chances, true_column, given_column = _chances(truth, answers, question)

    def by_ticket(values: Floats) -> Floats:
        spread = np.zeros(len(truth))
        spread[labeled] = values
        return spread

    def made_of(table: Floats, stated: Floats) -> Confidences:
        errors = np.einsum("ij,ij->i", table, table) - 2 * _pick(table, true_column) + 1
        is_multiclass = np.count_nonzero(table.any(axis=0)) > 2
        squared = by_ticket(errors) if is_multiclass else None
        return Confidences(labeled, right, by_ticket(stated), squared, is_informed, weights=weights)

    plain = made_of(chances, answers.confidence[question][labeled])
    if temperature is None:
        return plain
    scaled = _scaled(_logarithms(chances), 1 / temperature) * chances.any(axis=0)
    return replace(plain, scaled=made_of(scaled, _pick(scaled, given_column)))


def fit_temperature(truth: NDArray[np.int64], answers: Answers, question: str) -> float | None:
    """The one that makes the true labels likeliest. Above 1 it softens the probabilities."""
    if unstated(answers, question) or (answers.labels[question] == NO_LABEL).all():
        return None
    chances, true_column, _ = _chances(truth, answers, question)
    # No temperature helps a ticket whose label the candidate never gives any probability.
    helped = np.asarray(chances.any(axis=0))[true_column]
    if not helped.any():
        return None
    logs = _logarithms(chances[helped])
    of_truth = _pick(logs, true_column[helped]).sum()
    # The loss is convex in 1 / temperature: Newton's steps, kept inside the bracket that their slopes have shown.
    low, high, power = _FLATTEST, _SHARPEST, 1.0
    for _ in range(_STEPS):
        weighted = _scaled(logs, power) * logs
        means = weighted.sum(axis=1)
        slope, bend = means.sum() - of_truth, np.vdot(weighted, logs) - means @ means
        low, high = (low, power) if slope > 0 else (power, high)
        step = slope / bend if bend > 0 else np.inf
        if abs(step) < 1e-7 or high - low < 1e-7:
            break
        power = power - step if low < power - step < high else (low * high) ** 0.5
    return float(1 / power)


def _chances(
    truth: NDArray[np.int64], answers: Answers, question: str
) -> tuple[Floats, NDArray[np.int64], NDArray[np.int64]]:
    """A line for each labeled ticket, and in it the columns of the true and of the given label.

    Without probabilities, a line has two columns: that the given label is right, and that it is not.
    """
    labeled = answers.labels[question] != NO_LABEL
    truth, given = truth[labeled], answers.labels[question][labeled]
    if (
        question in answers.probabilities
        and not np.isnan((table := answers.probabilities[question][labeled])[:, 0]).any()
    ):
        return table, truth, given
    stated = answers.confidence[question][labeled]
    return np.column_stack([stated, 1 - stated]), (given != truth).astype(np.int64), np.zeros_like(given)


def _pick(table: Floats, columns: NDArray[np.int64]) -> Floats:
    return table[np.arange(len(table)), columns]


def _logarithms(chances: Floats) -> Floats:
    return np.log(np.maximum(chances, _SMALLEST))


def _scaled(logs: Floats, power: float) -> Floats:
    raised = np.exp(power * logs)
    return np.asarray(raised / raised.sum(axis=1, keepdims=True))

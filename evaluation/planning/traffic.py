"""The tickets to come, as the shares of a confusion matrix's cells."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from evaluation.scoring.measurement import Quantity
from evaluation.scoring.outcomes import Ints, Outcomes
from labeling.stats.dirichlet import Floats

SIMULATED = ("cost", "macro_f1", "weighted_f1")

_MISTAKEN_FOR = 8
_HALVINGS = 40


@dataclass(frozen=True)
class Traffic:
    """The first cells are the diagonal, in order of class."""

    truth: Ints
    answer: Ints
    shares: Floats

    @classmethod
    def like(cls, seen: Outcomes) -> Self:
        cells, classes = seen.cells, np.arange(len(seen.classes))
        off = cells.truth != cells.answer
        if not off.any():
            return cls.erring_evenly(seen.support / seen.total)
        shares = np.append(seen.hits, cells.count[off]) / seen.total
        return cls(np.append(classes, cells.truth[off]), np.append(classes, cells.answer[off]), shares)

    @classmethod
    def erring_evenly(cls, prevalence: Floats) -> Self:
        """Every label is mistaken equally often, for the commonest others. `tuned_to` says how often."""
        classes, common = np.arange(len(prevalence)), np.argsort(-prevalence[:-1], kind="stable")[:_MISTAKEN_FOR]
        truth, answer = np.nonzero(classes[:, None] != common)
        wrong = prevalence[truth] / np.bincount(truth)[truth]
        return cls(np.append(classes, truth), np.append(classes, common[answer]), np.append(prevalence, wrong) / 2)

    def tuned_to(self, value: float, quantity: Quantity, frame: Outcomes) -> Self:
        """With the same kinds of mistake made more or less often, until the metric is as near `value` as it gets."""
        classes = len(frame.classes)
        truths, mistakes = self.truth[classes:], self.shares[classes:]
        support = np.bincount(self.truth, self.shares, classes)
        # Past its limit, all of a label's tickets are mistaken.
        limits = support[truths] / np.maximum(np.bincount(truths, mistakes, classes)[truths], 1e-12)
        low, high = 0.0, float(limits.max())
        for _ in range(_HALVINGS):
            factor = (low + high) / 2
            wrong = mistakes * np.minimum(factor, limits)
            shares = np.append(np.maximum(support - np.bincount(truths, wrong, classes), 0), wrong)
            found = values(quantity, frame, self.truth, self.answer, shares[None])[0]
            too_good = found < value if quantity.metric == "cost" else found > value
            low, high = (factor, high) if too_good else (low, factor)
        return replace(self, shares=shares / shares.sum())


def values(quantity: Quantity, frame: Outcomes, truth: Ints, answer: Ints, weights: Floats) -> Floats:
    """The metric without its interval, for many samples at once: each line of `weights` is one, by cell."""
    if quantity.metric == "cost":
        assert frame.prices is not None
        return np.asarray(weights @ frame.prices[truth, answer] / weights.sum(axis=1))

    classes = len(frame.classes)  # which is also the code of a violation, an answer that belongs to none

    def by_class(codes: Ints, lines: Floats) -> Floats:
        places = codes + (classes + 1) * np.arange(len(lines))[:, None]
        totals = np.bincount(places.ravel(), lines.ravel(), len(lines) * (classes + 1))
        return np.ascontiguousarray(totals.reshape(len(lines), -1)[:, :classes], dtype=np.float64)

    support = by_class(truth, weights)
    scores = 2 * by_class(truth, weights * (truth == answer)) / np.maximum(support + by_class(answer, weights), 1e-12)
    parts = support if quantity.metric == "weighted_f1" else np.sign(support)
    parts[:, [frame.classes[key] for key in quantity.exclude]] = 0
    return np.asarray((scores * parts).sum(axis=1) / np.maximum(parts.sum(axis=1), 1e-12))

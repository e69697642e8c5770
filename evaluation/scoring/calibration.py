"""Whether a confidence means what it says: the expected calibration error and the Brier score."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, Self

import numpy as np

from evaluation.scoring.confidences import Confidences
from evaluation.scoring.measurement import Measurement, Method, Quantity
from evaluation.scoring.outcomes import Ints, Outcomes
from evaluation.scoring.ratios import Terms, cell_means, ratio, ratio_change
from labeling.stats.dirichlet import Floats

BINS = 10
UNINFORMED = (
    "The {} is no better than always answering the most common label, and such a model can look well calibrated."
)
_CLEAR = 2  # standard errors, past which the sign of a bin's gap is taken as known


def withheld(confidences: Confidences | None, who: str = "candidate") -> str | None:
    """Why calibration is not reported."""
    if confidences is None or not confidences.labeled.any():
        return f"The {who} gave no label with a confidence."
    return None if confidences.is_informed else UNINFORMED.format(who)


def _reported(measure: Callable[..., Measurement]) -> Callable[..., Measurement]:
    """Takes the candidate's outcomes, and for a change the incumbent's, and passes on their confidences."""

    @wraps(measure)
    def guarded(*given: Any) -> Measurement:
        sides = [each.confidences for each in given if isinstance(each, Outcomes)]
        if reason := next(filter(None, map(withheld, sides, ("candidate", "incumbent"))), None):
            return Measurement(None, reason=reason)
        return measure(*sides, *given[len(sides) :])

    return guarded


def brier_terms(*sides: Confidences) -> list[Terms]:
    """Over all labels if every side has probabilities, and else over the given label alone."""
    full = [each.squared_error for each in sides if each.squared_error is not None]
    if len(full) == len(sides):
        return [Terms(errors, each.labeled.astype(float), most=2) for errors, each in zip(full, sides, strict=True)]
    return [Terms((each.stated - each.right) ** 2, each.labeled.astype(float)) for each in sides]


@_reported
def brier(own: Confidences, quantity: Quantity, method: Method) -> Measurement:
    return ratio(brier_terms(own)[0], method)


@_reported
def brier_change(own: Confidences, other: Confidences, quantity: Quantity, method: Method) -> Measurement:
    after, before = brier_terms(own, other)
    return ratio_change(after, before, quantity, method)


@_reported
def brier_gain(own: Confidences, quantity: Quantity, method: Method) -> Measurement:
    if own.scaled is None:
        return Measurement(None, reason="No temperature could be fitted on dev.")
    after, before = brier_terms(own.scaled, own)
    change = ratio_change(after, before, replace(quantity, relative=True), method)
    if change.value is None or change.low is None or change.high is None:
        return Measurement(None, reason="The Brier score is 0 already.")
    return Measurement(-change.value, -change.high, -change.low, denominator=int(own.labeled.sum()))


@dataclass(frozen=True)
class Binned:
    """Tickets in bins of equal mass. Equal confidences share a bin, and unlabeled tickets have one past the last."""

    bin_of: Ints
    gap: Floats  # right, less the confidence
    right: Ints
    weights: Floats  # of which the largest is 1

    @classmethod
    def of(cls, own: Confidences) -> Self:
        stated, places = own.stated[own.labeled], np.linspace(0, 100, BINS + 1)
        if own.weights is None:
            weights, edges = np.ones(len(own.stated)), np.percentile(stated, places)[1:-1]
        else:
            weights = own.weights / own.weights.max()
            edges = np.percentile(stated, places, method="inverted_cdf", weights=weights[own.labeled])[1:-1]
        bin_of = np.where(own.labeled, np.searchsorted(edges, own.stated), BINS)
        return cls(bin_of, own.right - own.stated, own.right.astype(np.int64), weights)

    def sums(self, values: Any = 1) -> Floats:
        return np.bincount(self.bin_of, values * self.weights, BINS + 1)[:BINS].astype(np.float64)

    @property
    def gaps(self) -> Floats:
        """What each bin adds to the error, with its sign."""
        return self.sums(self.gap) / float(self.sums().sum())

    @property
    def error(self) -> float:
        return float(np.abs(self.gaps).sum())

    @property
    def known_signs(self) -> Floats:
        total = self.sums(self.gap)
        return np.sign(total) * (total**2 > _CLEAR**2 * np.maximum(self.sums(self.weights * self.gap**2), 1))

    def drawing(self, cell_of: Ints) -> Callable[[Floats, Floats], tuple[Floats, Floats]]:
        """From the weights of cells to each bin's drawn gap, and the share of the imagined ticket."""
        bins = np.zeros(cell_of.max() + 1, dtype=np.int64)
        bins[cell_of] = self.bin_of
        gaps = np.eye(BINS + 1)[bins, :BINS] * cell_means(cell_of, self.gap, self.weights)[:, None]

        def drawn(weights: Floats, imagined: Floats) -> tuple[Floats, Floats]:
            total = weights @ (bins < BINS) + imagined[:, 0]
            return weights @ gaps / total[:, None], imagined[:, 0] / total

        return drawn


def _cells(*sides: Binned) -> Ints:
    codes = np.ravel_multi_index([2 * each.bin_of + each.right for each in sides], [2 * BINS + 2] * len(sides))
    return np.unique(codes, return_inverse=True)[1]


@_reported
def ece(own: Confidences, quantity: Quantity, method: Method) -> Measurement:
    binned = Binned.of(own)
    cell_of = _cells(binned)
    drawn, observed, value = binned.drawing(cell_of), binned.gaps, binned.error

    def bounds(weights: Floats, imagined: Floats) -> tuple[Floats, Floats]:
        gaps, extra = drawn(weights, imagined)
        return np.maximum(0, value - np.abs(gaps - observed).sum(axis=1) - extra), np.abs(gaps).sum(axis=1) + extra

    interval = method.interval(cell_of, bounds)
    return Measurement.simulated(value, interval, int(own.labeled.sum()))


@_reported
def ece_change(own: Confidences, other: Confidences, quantity: Quantity, method: Method) -> Measurement:
    """Noise inflates an ECE, and so would flatter whatever is compared with it. Two bounds avoid that.

    What is subtracted may count only in bins whose gap has a clear sign; or else the change is at most the distance
    between the two sets of gaps. The second is the tighter for models that are alike. Each gets half of the risk.
    """
    sides = Binned.of(own), Binned.of(other)
    cell_of = _cells(*sides)
    draw_own, draw_other = (each.drawing(cell_of) for each in sides)
    own_signs, other_signs = (each.known_signs for each in sides)

    def interval(by_distance: bool) -> tuple[float, float]:
        def bounds(weights: Floats, imagined: Floats) -> tuple[Floats, Floats]:
            (after, extra), (before, other_extra) = draw_own(weights, imagined), draw_other(weights, imagined)
            if by_distance:
                reach = np.abs(after - before).sum(axis=1) + extra + other_extra
                return -reach, reach
            low = after @ own_signs - np.abs(before).sum(axis=1)
            return low - extra - other_extra, np.abs(after).sum(axis=1) - before @ other_signs + extra + other_extra

        return replace(method, tail=method.tail / 2).interval(cell_of, bounds)

    lows, highs = zip(interval(False), interval(True), strict=True)
    return Measurement.simulated(sides[0].error - sides[1].error, (max(lows), min(highs)), len(cell_of))


def reliability(own: Confidences | None, temperature: float | None) -> dict[str, Any] | None:
    """{reason, tickets, over_all_labels, temperature, before, after, gain}, of which a reason leaves only itself.

    "before" and "after" scaling are {ece, brier, confidence, accuracy, bins: [{tickets, confidence, accuracy}]}.
    """
    if own is None:
        return None
    if reason := withheld(own):
        return {"reason": reason}
    before, after = _figures(own), own.scaled and _figures(own.scaled)
    return {
        "reason": None,
        "tickets": int(own.labeled.sum()),
        "over_all_labels": own.squared_error is not None,
        "temperature": temperature,
        "before": before,
        "after": after,
        "gain": 1 - after["brier"] / before["brier"] if after and before["brier"] else None,
    }


def _figures(own: Confidences) -> dict[str, Any]:
    binned = Binned.of(own)
    masses, stated, right = (binned.sums(each).tolist() for each in (1, own.stated, own.right))
    sizes = np.bincount(binned.bin_of)[:BINS].tolist()
    return {
        "ece": binned.error,
        "brier": replace(brier_terms(own)[0], weights=own.weights).value,
        "confidence": sum(stated) / sum(masses),
        "accuracy": sum(right) / sum(masses),
        "bins": [
            {"tickets": size, "confidence": stated[n] / masses[n], "accuracy": right[n] / masses[n]}
            for n, size in enumerate(sizes)
            if size
        ],
    }

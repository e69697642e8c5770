"""Metrics that are one sum over another, such as a rate or a mean: their intervals, and those of their changes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evaluation.scoring.changes import Drawn, paired
from evaluation.scoring.measurement import Measurement, Method, Quantity
from evaluation.scoring.outcomes import Ints
from labeling.stats.dirichlet import Floats

_CELLS = 256
_STEP = 1e-6


@dataclass(frozen=True)
class Terms:
    """What each independent unit, a ticket or a group of them, adds to the two sums."""

    top: Floats
    bottom: Floats
    # An imagined unit adds `size` to the bottom, and that times `least` or `most` to the top.
    least: float = 0
    most: float = 1
    size: float = 1
    then: Callable[[Any], Any] = lambda ratio: ratio  # rising, from the ratio to the metric
    weights: Floats | None = None  # by unit

    @property
    def ratio(self) -> float:
        return self._sum(self.top) / self._sum(self.bottom)

    @property
    def value(self) -> float:
        return float(self.then(self.ratio))

    @property
    def influence(self) -> Floats:
        """How far each unit pulls the value."""
        slope = (float(self.then(self.ratio + _STEP)) - self.value) / _STEP
        return slope * (self.top - self.ratio * self.bottom) / self._sum(self.bottom)

    def _sum(self, values: Floats) -> float:
        return float(values.sum() if self.weights is None else values @ self.weights)

    def on_cells(self, cell_of: Ints) -> Drawn:
        top, bottom = (cell_means(cell_of, each, self.weights) for each in (self.top, self.bottom))

        def bounds(weights: Floats, imagined: Floats) -> tuple[Floats, Floats]:
            extra = self.size * imagined[:, 0]
            above, below = weights @ top, weights @ bottom + extra
            return self.then((above + extra * self.least) / below), self.then((above + extra * self.most) / below)

        return Drawn(self.value, bounds)


def cell_means(cell_of: Ints, values: Floats, weights: Floats | None) -> Floats:
    sums = np.bincount(cell_of, values if weights is None else values * weights)
    return np.asarray(sums / np.bincount(cell_of, weights))


def ratio(terms: Terms, method: Method) -> Measurement:
    terms = replace(terms, weights=method.weights)
    cell_of = _cells(terms.influence)
    drawn = terms.on_cells(cell_of)
    return Measurement.simulated(drawn.value, method.interval(cell_of, drawn.bounds), int(terms.bottom.sum()))


def ratio_change(own: Terms, other: Terms, quantity: Quantity, method: Method) -> Measurement:
    if not own.bottom.any() or not other.bottom.any():
        whose = "incumbent" if own.bottom.any() else "candidate"
        return Measurement(None, reason=f"No ticket counts toward the {whose}'s figure.")
    own, other = replace(own, weights=method.weights), replace(other, weights=method.weights)
    scale = own.value / other.value if quantity.relative and other.value else 1
    cell_of = _cells(own.influence - scale * other.influence)
    return paired(cell_of, own.on_cells(cell_of), other.on_cells(cell_of), quantity, method)


def _cells(influence: Floats) -> Ints:
    """Units that pull alike share a cell, which keeps the variance and makes the work independent of their number."""
    places = np.rint((influence - influence.min()) * (_CELLS / (np.ptp(influence) or 1))).astype(np.int64)
    return np.asarray((np.cumsum(np.bincount(places) > 0) - 1)[places])

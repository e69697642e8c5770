"""Metrics that are one sum over another, such as a rate or a mean: their intervals, and those of their changes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from evaluation.scoring.changes import Drawn, paired
from evaluation.scoring.measurement import Measurement, Method, Quantity
from evaluation.scoring.outcomes import Ints
from labeling.stats.dirichlet import Floats, dirichlet_interval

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

    @property
    def ratio(self) -> float:
        return float(self.top.sum() / self.bottom.sum())

    @property
    def value(self) -> float:
        return float(self.then(self.ratio))

    @property
    def influence(self) -> Floats:
        """How far each unit pulls the value."""
        slope = (float(self.then(self.ratio + _STEP)) - self.value) / _STEP
        return slope * (self.top - self.ratio * self.bottom) / float(self.bottom.sum())

    def on_cells(self, cell_of: Ints, counts: Ints) -> Drawn:
        top, bottom = (np.bincount(cell_of, each) / counts for each in (self.top, self.bottom))

        def bounds(weights: Floats, imagined: Floats) -> tuple[Floats, Floats]:
            extra = self.size * imagined[:, 0]
            above, below = weights @ top, weights @ bottom + extra
            return self.then((above + extra * self.least) / below), self.then((above + extra * self.most) / below)

        return Drawn(self.value, bounds)


def ratio(terms: Terms, method: Method) -> Measurement:
    cell_of, counts = _cells(terms.influence)
    drawn = terms.on_cells(cell_of, counts)
    interval = dirichlet_interval(counts, drawn.bounds, method.tail, method.rng, draws=method.draws)
    return Measurement.simulated(drawn.value, interval, int(terms.bottom.sum()))


def ratio_change(own: Terms, other: Terms, quantity: Quantity, method: Method) -> Measurement:
    if not own.bottom.any() or not other.bottom.any():
        whose = "incumbent" if own.bottom.any() else "candidate"
        return Measurement(None, reason=f"No ticket counts toward the {whose}'s figure.")
    scale = own.value / other.value if quantity.relative and other.value else 1
    cell_of, counts = _cells(own.influence - scale * other.influence)
    return paired(counts, own.on_cells(cell_of, counts), other.on_cells(cell_of, counts), quantity, method)


def _cells(influence: Floats) -> tuple[Ints, Ints]:
    """Units that pull alike share a cell, which keeps the variance and makes the work independent of their number."""
    places = np.rint((influence - influence.min()) * (_CELLS / (np.ptp(influence) or 1))).astype(np.int64)
    counts = np.bincount(places)
    return (np.cumsum(counts > 0) - 1)[places], counts[counts > 0]

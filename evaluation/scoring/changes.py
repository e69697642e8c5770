"""The change in a metric from the incumbent to the candidate, on the same tickets.

Both figures are computed on the same drawn weights, so whatever the two have in common cancels out.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from evaluation.scoring.measurement import Measurement, Method, Quantity
from evaluation.scoring.outcomes import Ints
from labeling.stats.dirichlet import Floats


class Drawn(NamedTuple):
    """A metric's value, and its `bounds` as `dirichlet_interval` takes them."""

    value: float
    bounds: Callable[[Floats, Floats], tuple[Floats, Floats]]
    imagined: int = 1
    reason: str | None = None


def paired(cell_of: Ints, own: Drawn, other: Drawn, quantity: Quantity, method: Method) -> Measurement:
    """Each imagined ticket goes against one of the two and for the other."""
    if quantity.relative and not other.value:
        return Measurement(None, reason="The incumbent's figure is 0, so a change is no share of it.")

    def change(after: Floats, before: Floats) -> Floats:
        return after / before - 1 if quantity.relative else after - before

    def bounds(weights: Floats, imagined: Floats) -> tuple[Floats, Floats]:
        (low, high), (other_low, other_high) = own.bounds(weights, imagined), other.bounds(weights, imagined)
        return change(low, other_high), change(high, other_low)

    interval = method.interval(cell_of, bounds, own.imagined)
    value = float(change(np.array(own.value), np.array(other.value)))
    return Measurement.simulated(value, interval, len(cell_of), own.reason)

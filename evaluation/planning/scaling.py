"""The tickets that any criterion needs, roughly: a run's interval narrows with the root of their number."""

import math
from statistics import NormalDist
from typing import NamedTuple

from evaluation.criteria import Criterion
from evaluation.planning.binomial import POWER

_Z = NormalDist().inv_cdf


class Seen(NamedTuple):
    """A criterion's figure in a run on so many tickets. Each end was wrong with probability `tail`."""

    value: float
    low: float
    high: float
    tail: float
    tickets: int


def scaled_need(criterion: Criterion, seen: Seen, tail: float) -> int | None:
    """Tickets to add. None if the figure is not inside the target."""
    sides = []  # the room to each target, and the interval's reach toward it
    if criterion.at_least is not None:
        sides.append((seen.value - criterion.at_least, seen.value - seen.low))
    if criterion.at_most is not None:
        sides.append((criterion.at_most - seen.value, seen.high - seen.value))
    if any(room <= 0 for room, _ in sides):
        return None
    widening = (_Z(1 - tail) + _Z(POWER)) / _Z(1 - seen.tail)
    growth = max(widening * reach / room for room, reach in sides) ** 2
    return max(0, math.ceil(seen.tickets * growth) - seen.tickets)

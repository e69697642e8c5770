"""The exact number of trials that a rate needs.

SciPy is imported inside the functions, because pages load this module without calling it.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from evaluation.scoring.outcomes import Ints
from labeling.stats.dirichlet import Floats

POWER = 0.8
MOST_TICKETS = 200_000

_LONGEST_TOOTH = 2_000


@dataclass(frozen=True)
class RateTest:
    """A rate's target, how it is judged, and the trials that there are already."""

    at_least: float | None
    at_most: float | None
    tail: float
    wilson: bool = False
    hits: int = 0
    trials: int = 0

    def power(self, more: Ints, rate: float) -> Floats:
        """The chance of a PASS after each number of further trials, if they hit at this rate."""
        total = self.trials + more
        fewest = self._fewest_hits(total, self.at_least or 0)
        most = total - self._fewest_hits(total, 0 if self.at_most is None else 1 - self.at_most)
        chance = _at_least(fewest - self.hits, more, rate) - _at_least(most + 1 - self.hits, more, rate)
        return np.where(total > 0, np.maximum(chance, 0), 0)

    def trials_needed(self, rate: float) -> int | None:
        """The fewest further trials from which the power stays at POWER. 0.97 at a true 0.99 takes 478.

        Power is saw-toothed: it sinks while the allowed misses stay the same, and jumps when one more is allowed.
        The first number that reaches POWER is therefore followed by some that do not.
        """
        sizes = np.unique(np.append(0, np.geomspace(1, MOST_TICKETS, 400).round().astype(np.int64)))
        rarest = min((min(end, 1 - end) for end in (self.at_least, self.at_most) if end and end < 1), default=1)
        teeth = np.arange(1, 200 + min(4 / rarest, _LONGEST_TOOTH), dtype=np.int64)
        needed = 0
        while len(short := sizes[self.power(sizes, rate) < POWER]):
            needed = int(short[-1]) + 1
            if needed > MOST_TICKETS:
                return None
            sizes = short[-1] + teeth
        return needed

    def _fewest_hits(self, total: Ints, floor: float) -> Ints:
        """With which the interval's lower end reaches the floor. One more than `total` where none does."""
        if not floor:
            return np.zeros_like(total)
        if self.wilson:
            reach = NormalDist().inv_cdf(1 - self.tail) * np.sqrt(total * floor * (1 - floor))
            return np.ceil(total * floor + reach).astype(np.int64) + (floor == 1)
        failing, passing = np.zeros_like(total), total + 1
        while (passing - failing > 1).any():
            middle = (failing + passing) // 2
            passes = _at_least(middle, total, floor) <= self.tail
            failing, passing = np.where(passes, failing, middle), np.where(passes, middle, passing)
        return passing


def _at_least(hits: Ints, trials: Ints, rate: float) -> Floats:
    from scipy.special import betainc

    inside = betainc(np.maximum(hits, 1), np.maximum(trials - hits + 1, 1), rate)
    return np.where(hits <= 0, 1.0, np.where(hits > trials, 0.0, inside))

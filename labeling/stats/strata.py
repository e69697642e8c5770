"""Stratified samples: how many tickets each stratum gets, and what each sampled ticket then stands for."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

# A stratum's spread is read from its own tickets. With fewer, intervals come out too narrow.
FEWEST = 10
_HALVINGS = 60


def fewest(populations: Ints, rates: Floats) -> Ints:
    """What each stratum must get. One whose rate is 0 is not sampled."""
    return np.where(rates > 0, np.minimum(populations, FEWEST), 0)


def allocate(populations: Ints, rates: Floats, size: int, drawn: Ints | None = None) -> Ints:
    """Shares out `size` tickets so that a ticket's chance is in proportion to its stratum's rate.

    No stratum gets fewer than `fewest` or than it has `drawn` already, nor more than it holds.
    """
    most = np.where(rates > 0, populations, 0)
    least = np.maximum(fewest(populations, rates), 0 if drawn is None else drawn)
    size = int(np.clip(size, least.sum(), most.sum()))
    low, high = 0.0, 1 / float(rates[rates > 0].min())
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        enough = np.clip(middle * rates * populations, least, most).sum() >= size
        low, high = (low, middle) if enough else (middle, high)
    exact = np.clip(high * rates * populations, least, most)
    counts = np.floor(exact).astype(np.int64)
    counts[np.argsort(counts - exact, kind="stable")[: size - counts.sum()]] += 1
    return np.asarray(counts)


@dataclass(frozen=True)
class Strata:
    """The strata of a sample's tickets, or of some of them."""

    codes: Ints  # by ticket
    populations: Ints  # by stratum, as are the next two
    sampled: Ints  # in the whole sample
    homes: NDArray[np.bool_]  # where a ticket like these could be, whether or not one was drawn there

    @classmethod
    def of(cls, codes: Ints, populations: Ints) -> Self:
        sampled = np.bincount(codes, minlength=len(populations))
        return cls(codes, populations, sampled, sampled > 0)

    def among(self, chosen: NDArray[np.bool_]) -> Self:
        return replace(self, codes=self.codes[chosen])

    def within(self, homes: NDArray[np.bool_]) -> Self:
        return replace(self, homes=self.homes & homes)

    @cached_property
    def stands_for(self) -> Floats:
        """By stratum: the tickets of the population for which each sampled one stands."""
        return np.asarray(self.populations / np.maximum(self.sampled, 1))

    @cached_property
    def weights(self) -> Floats:
        return self.stands_for[self.codes]

    @property
    def is_whole(self) -> bool:
        return len(self.codes) == int(self.sampled.sum())

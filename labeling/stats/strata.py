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


def in_proportion(weights: Floats, size: int) -> Ints:
    """`size` places, among which each occurs as nearly in proportion to its weight as whole numbers allow."""
    ends = np.cumsum(weights)
    return np.asarray(ends.searchsorted((np.arange(size) + 0.5) * (ends[-1] / size)))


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

    def among(self, chosen: NDArray[np.bool_] | Ints) -> Self:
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

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.populations))

    @property
    def possible(self) -> NDArray[np.bool_]:
        return self.homes | (self.counts > 0)


class StratifiedCells:
    """Tickets collapsed into cells, for the Bayesian bootstrap within strata. Its weights are tickets of the pool.

    The pool's unlabeled tickets get weights too, since it is itself a sample of the traffic. A pool that was
    labeled whole therefore gives the draws of a random sample.
    """

    def __init__(self, cell_of: Ints, strata: Strata) -> None:
        width = len(strata.populations)
        parts, self._counts = np.unique(cell_of * width + strata.codes, return_counts=True)
        self._strata, self._stratum_of = strata, parts % width
        self._starts = np.flatnonzero(np.diff(parts // width, prepend=-1))
        # An imagined ticket in every stratum would waste most of what a design saves. One where it weighs most
        # covers them all (as in Fay and Feuer 1997).
        self._heaviest = np.argmax(strata.stands_for * strata.possible)
        # Within n tickets, draws spread (n - 1) / (n + 1) as much as new samples would. The imagined ticket makes up
        # for that in one stratum, so each gives up its share of two tickets for the others.
        sampled, unlabeled = np.maximum(strata.sampled, 3), 1 - 1 / np.maximum(strata.stands_for, 1)
        self._trust = 1 - 2 * unlabeled * (1 - 1 / np.count_nonzero(strata.sampled)) / sampled

    def __len__(self) -> int:
        return len(self._counts)

    def draw(self, size: int, imagined: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        strata, width = self._strata, len(self._strata.populations)
        weights = rng.standard_gamma(self._counts * self._trust[self._stratum_of], (size, len(self)))
        labeled = weights @ np.eye(width)[self._stratum_of]
        labeled += rng.standard_gamma((strata.sampled - strata.counts) * self._trust, (size, width))
        unlabeled = rng.standard_gamma(np.maximum(strata.populations - strata.sampled, 0), (size, width))
        scale = 1 + unlabeled / np.where(labeled > 0, labeled, 1)
        by_cell = np.add.reduceat(weights * scale[:, self._stratum_of], self._starts, axis=1)
        return by_cell, rng.standard_exponential((size, imagined)) * scale[:, [self._heaviest]]

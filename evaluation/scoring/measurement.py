"""What a metric is asked, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from labeling.stats.dirichlet import Floats, dirichlet_interval
from labeling.stats.estimate import Estimate
from labeling.stats.strata import Ints, Strata, StratifiedCells

ALL = "all"

Proportions = Literal["clopper_pearson", "wilson"]


@dataclass(frozen=True)
class Quantity:
    """What a criterion measures, in the card's own keys, so that equal quantities compare equal."""

    metric: str
    question: str | None = None
    slice: str = ALL
    label: str = ""
    truth: str = ""
    answer: str = ""
    exclude: tuple[str, ...] = ()
    duration: float = 0  # in seconds
    merge: float = 0  # blocks shorter than so many seconds
    change: bool = False  # from the incumbent
    relative: bool = False  # the change, as a share of the incumbent's figure


@dataclass(frozen=True)
class Method:
    """How intervals are drawn. Each end may be wrong with probability `tail`."""

    tail: float
    proportions: Proportions
    rng: np.random.Generator
    draws: int | None = None  # fewer than usual, where a rough interval will do
    strata: Strata | None = None  # of the tickets that are measured, if a design drew them

    @property
    def weights(self) -> Floats | None:
        return self.strata.weights if self.strata else None

    def interval(
        self, cell_of: Ints, bounds: Callable[[Floats, Floats], tuple[Floats, Floats]], imagined: int = 1
    ) -> tuple[float, float]:
        """`cell_of` numbers each ticket's cell from 0, with no gap."""
        cells = StratifiedCells(cell_of, self.strata) if self.strata else np.bincount(cell_of)
        return dirichlet_interval(cells, bounds, self.tail, self.rng, imagined, self.draws)


@dataclass(frozen=True)
class Measurement(Estimate):
    """An estimate with its counts. A metric that is no ratio has a denominator only: its tickets."""

    numerator: int | None = None
    denominator: int = 0

    @classmethod
    def of(cls, estimate: Estimate, numerator: int | None, denominator: int) -> Self:
        return cls(estimate.value, estimate.low, estimate.high, estimate.reason, numerator, denominator)

    @classmethod
    def simulated(cls, value: float, interval: tuple[float, float], tickets: int, reason: str | None = None) -> Self:
        """Rounding in the draws must not leave the value outside its own interval."""
        return cls(value, min(interval[0], value), max(interval[1], value), reason, denominator=tickets)

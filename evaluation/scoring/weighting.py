"""What scoring knows of a test that a design drew."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from labeling.stats.strata import Strata

if TYPE_CHECKING:
    from evaluation.scoring.inputs import Answers

COMPARISON = "comparison"


@dataclass(frozen=True)
class Weighting:
    """The design's "basis" holds:

    by                     how its strata were made
    question, column       what they were made of
    candidate, incumbent   the digests of the predictions that made them
    threshold              under which a comparison's two were found to differ
    pure                   each of the first so many strata holds all tickets of one predicted label or slice
    """

    design: Mapping[str, Any]  # as in a gold set's facts
    strata: Strata
    made_by: "Answers | None" = None  # if the run's candidate is the design's

    @classmethod
    def of(cls, design: Mapping[str, Any], numbers: Sequence[int]) -> Self:
        populations = np.array([each["population"] for each in design["strata"]], dtype=np.int64)
        return cls(design, Strata.of(np.array(numbers, dtype=np.int64) - 1, populations))

    @property
    def basis(self) -> Mapping[str, Any]:
        return dict(self.design["basis"])

    @property
    def is_comparison(self) -> bool:
        return bool(self.design["kind"] == COMPARISON)

    def homes_of(self, having: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The strata that can hold a ticket with one predicted label or slice, given the tickets that have it."""
        pure = np.arange(len(self.strata.populations)) < self.basis["pure"]
        own = pure & (self.strata.among(having).counts > 0)
        return np.asarray(own if own.any() else ~pure)

    def account(self) -> dict[str, Any]:
        """{number, kind, population, strata: [{stratum, population, share, test}]}"""
        return {name: fact for name, fact in self.design.items() if name != "basis"}

"""What became of each ticket on one question, and the counts that metrics are made of."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from labeling.stats.dirichlet import Floats

Ints = NDArray[np.int64]

CORRECT, WRONG, ABSTAINED = KINDS = range(3)


@dataclass(frozen=True)
class Cells:
    """The cells of a confusion matrix that hold tickets."""

    truth: Ints
    answer: Ints
    count: Ints


@dataclass(frozen=True)
class Outcomes:
    """The tickets of one slice. The last class is out of scope as a truth, and abstaining as an answer."""

    classes: dict[str, int]  # each gold label's code
    truth: Ints
    answer: Ints
    split_has_out_of_scope: bool
    prices: Floats | None = None  # by truth and answer
    latency_ms: Floats | None = None

    def among(self, chosen: NDArray[np.bool_]) -> Self:
        latency_ms = None if self.latency_ms is None else self.latency_ms[chosen]
        return replace(self, truth=self.truth[chosen], answer=self.answer[chosen], latency_ms=latency_ms)

    @cached_property
    def kinds(self) -> Ints:
        answered = np.where(self.answer == self.truth, CORRECT, WRONG)
        return np.where(self.answer == len(self.classes) - 1, ABSTAINED, answered)

    @cached_property
    def cells(self) -> Cells:
        size = len(self.classes)
        counts = np.bincount(self.truth * size + self.answer)
        filled = np.flatnonzero(counts)
        return Cells(filled // size, filled % size, counts[filled])

    @cached_property
    def support(self) -> Ints:
        return self._by_class(self.truth)

    @cached_property
    def predicted(self) -> Ints:
        return self._by_class(self.answer)

    @cached_property
    def hits(self) -> Ints:
        """Unlike `correct`, this includes out-of-scope tickets that were abstained on."""
        return self._by_class(self.truth[self.truth == self.answer])

    @cached_property
    def mistakes(self) -> Ints:
        """Wrong answers, by true class."""
        return self._by_class(self.truth[self.kinds == WRONG])

    @property
    def total(self) -> int:
        return len(self.truth)

    @property
    def abstained(self) -> int:
        return int(self.predicted[-1])

    @property
    def answered(self) -> int:
        return self.total - self.abstained

    @property
    def correct(self) -> int:
        return int(self.hits[:-1].sum())

    def _by_class(self, codes: Ints) -> Ints:
        return np.bincount(codes, minlength=len(self.classes))

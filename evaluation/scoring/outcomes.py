"""What became of each ticket on one question, and the counts that metrics are made of."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from evaluation.scoring.confidences import Confidences
from labeling.stats.dirichlet import Floats
from labeling.stats.strata import Strata

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

CORRECT, WRONG, ABSTAINED = KINDS = range(3)
# How a scorecard writes an answer outside the label set.
VIOLATION = "(not a label)"
_BY_TICKET = ("truth", "answer", "fell_back", "failed", "latency_ms", "group", "time")


def with_violations(prices: Floats) -> Floats:
    """Adds a column for violations. Nobody knows where such a ticket ends up, so it costs the dearest wrong answer."""
    return np.column_stack([prices, prices[:, :-1].max(axis=1)])


@dataclass(frozen=True)
class Cells:
    """The cells of a confusion matrix that hold tickets."""

    truth: Ints
    answer: Ints
    count: Ints


@dataclass(frozen=True)
class Outcomes:
    """The tickets of one slice. The last class is out of scope as a truth, and abstaining as an answer.

    The code after it is a violation: a wrong answer that is no label. Answers are as delivered.
    """

    classes: dict[str, int]  # each gold label's code
    truth: Ints
    answer: Ints
    split_has_out_of_scope: bool
    fell_back: Bools  # the answer is the fallback's
    failed: Bools | None = None  # the call gave no answer at all
    prices: Floats | None = None  # by truth and answer
    latency_ms: Floats | None = None
    confidences: Confidences | None = None
    # Where the plan puts tickets in order.
    group: Ints | None = None
    time: Floats | None = None
    strata: Strata | None = None  # where a design drew the tickets. Every count here stays raw

    def among(self, chosen: Bools | Ints) -> Self:
        by_ticket = {name: getattr(self, name) for name in _BY_TICKET}
        kept = {name: each[chosen] for name, each in by_ticket.items() if each is not None}
        strata = self.strata and self.strata.among(chosen)
        return replace(self, confidences=self.confidences and self.confidences.among(chosen), strata=strata, **kept)

    @property
    def weights(self) -> Floats | None:
        return self.strata.weights if self.strata else None

    def mean(self, values: Floats | Bools) -> float:
        return float(np.average(values, weights=self.weights)) if self.total else 0.0

    def shares(self, codes: Ints, chosen: Floats | Bools | float = 1) -> Floats:
        """By class code: the weighted share of the tickets that have it, each counted `chosen` times."""
        weights = np.ones(self.total) if self.weights is None else self.weights
        size = len(self.classes)
        return np.asarray(np.bincount(codes, weights * chosen, size)[:size] / (weights.sum() or 1))

    @property
    def accurate(self) -> Bools:
        """Answered correctly, or out of scope and abstained on."""
        return np.equal(self.answer, self.truth)

    @property
    def violated(self) -> Bools:
        return np.equal(self.answer, len(self.classes))

    @cached_property
    def kinds(self) -> Ints:
        answered = np.where(self.answer == self.truth, CORRECT, WRONG)
        return np.where(self.answer == len(self.classes) - 1, ABSTAINED, answered)

    @cached_property
    def cells(self) -> Cells:
        size = len(self.classes) + 1
        counts = np.bincount(self.truth * size + self.answer)
        filled = np.flatnonzero(counts)
        return Cells(filled // size, filled % size, counts[filled])

    @cached_property
    def support(self) -> Ints:
        return self._by_class(self.truth)

    @cached_property
    def predicted(self) -> Ints:
        return self._by_class(self.answer[~self.violated])

    @cached_property
    def hits(self) -> Ints:
        """Unlike `correct`, this includes out-of-scope tickets that were abstained on."""
        return self._by_class(self.truth[self.accurate])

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

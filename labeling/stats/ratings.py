"""The input of every agreement statistic."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from labeling.stats.cells import Cells
from labeling.stats.estimate import Estimate
from labeling.stats.grouping import Ints, renumber, tally_pairs

NOTHING_SHARED = Estimate(None, reason="No ticket has been judged by two people yet.")
ONE_LABEL = Estimate(
    None, reason="Only one label was used, so agreement cannot be told apart from always giving that label."
)


@dataclass(frozen=True, eq=False)
class Encounters:
    """On `tickets[i]` tickets, `rater[i]` gave `label[i]` and `other_rater[i]` gave `other_label[i]`.

    Raters are positions in `Ratings.people`, and `rater` is the lower of the two.
    """

    rater: Ints
    label: Ints
    other_rater: Ints
    other_label: Ints
    tickets: Ints


@dataclass(frozen=True, eq=False)
class Ratings:
    """The judgments on one question, one entry each, in any order. A rater judges a ticket at most once.

    Labels are positions in the card's order, and the last, `label_count - 1`, is out of scope.
    The statistics share the groupings that are cached here, so pass them all the same object.
    """

    tickets: Ints
    raters: Ints
    labels: Ints
    label_count: int
    ordinal: bool

    def __post_init__(self) -> None:
        if not len(self.tickets) == len(self.raters) == len(self.labels):
            raise ValueError("Every judgment needs a ticket, a rater and a label.")
        if len(self.labels) and not 0 <= self.labels.min() <= self.labels.max() < self.label_count:
            raise ValueError(f"Labels must lie between 0 and {self.label_count - 1}.")

    def where(self, mask: NDArray[np.bool_]) -> Self:
        kept = np.flatnonzero(mask)
        return replace(self, tickets=self.tickets[kept], raters=self.raters[kept], labels=self.labels[kept])

    @cached_property
    def ticket_positions(self) -> Ints:
        return renumber(self.tickets)[1]

    @cached_property
    def people(self) -> tuple[Ints, Ints]:
        """The distinct raters, and each judgment's position among them."""
        return renumber(self.raters)

    @cached_property
    def cells(self) -> Cells:
        return Cells.collapse(self.ticket_positions, self.labels, self.label_count)

    @cached_property
    def encounters(self) -> Encounters:
        ids, positions = self.people
        first, second, tickets = tally_pairs(
            self.ticket_positions,
            positions * self.label_count + self.labels,
            kinds=len(ids) * self.label_count,
            weights=np.ones(len(self.tickets), dtype=np.int64),
        )
        rater, label = np.divmod(first, self.label_count)
        other_rater, other_label = np.divmod(second, self.label_count)
        return Encounters(rater, label, other_rater, other_label, tickets)

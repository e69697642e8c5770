"""How steady the answers are along a group of tickets in order of time, such as the messages of a thread.

A block is a run of equal answers. It lasts until the next block starts, and a group's last block until its last
ticket. Tickets of one group are not independent, so the intervals draw whole groups.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evaluation.scoring.measurement import Quantity
from evaluation.scoring.outcomes import Bools, Ints, Outcomes
from evaluation.scoring.ratios import Terms
from labeling.stats.dirichlet import Floats


@dataclass(frozen=True)
class _Blocks:
    """In order of group and time. Groups are numbered from 0, with no gap."""

    group: Ints
    answer: Ints
    start: Floats
    group_end: Floats  # by group
    group_size: Ints  # by group

    @classmethod
    def of(cls, outcomes: Outcomes, merge: float) -> Self:
        assert outcomes.group is not None
        assert outcomes.time is not None
        order = np.lexsort((outcomes.time, outcomes.group))
        group, time = np.cumsum(_differs(outcomes.group[order])) - 1, outcomes.time[order]
        sizes = np.bincount(group)
        blocks = cls(group, outcomes.answer[order], time, time[np.cumsum(sizes) - 1], sizes)._joined()
        return blocks._without(blocks.durations < merge) if merge else blocks

    @property
    def durations(self) -> Floats:
        is_last = np.roll(_differs(self.group), -1)
        return np.where(is_last, self.group_end[self.group], np.roll(self.start, -1)) - self.start

    def _joined(self) -> Self:
        return self._only(_differs(self.group) | _differs(self.answer))

    def _without(self, short: Bools) -> Self:
        """A short block joins the long one before it. Those that open a group join its first long one."""
        is_first = _differs(self.group)
        has_long = np.bincount(self.group, ~short) > 0
        kept = self._only(~short | (is_first & ~has_long[self.group]))._joined()
        kept.start[_differs(kept.group)] = self.start[is_first]
        return kept

    def _only(self, kept: Bools) -> Self:
        return type(self)(self.group[kept], self.answer[kept], self.start[kept], self.group_end, self.group_size)

    def count(self, chosen: Bools | None = None) -> Floats:
        return np.bincount(self.group, chosen).astype(np.float64)


def _differs(codes: Ints) -> Bools:
    """From the one before."""
    return np.concatenate([[True], codes[1:] != codes[:-1]])


# The imagined group is as large as the largest, and changes its answer at every ticket or at none.
def flaps(outcomes: Outcomes, quantity: Quantity) -> Terms:
    blocks = _Blocks.of(outcomes, quantity.merge)
    return Terms(blocks.count() - 1, blocks.group_size.astype(float), size=blocks.group_size.max())


def long_blocks(outcomes: Outcomes, quantity: Quantity) -> Terms:
    blocks = _Blocks.of(outcomes, quantity.merge)
    most = blocks.group_size
    if quantity.merge:  # No more merged blocks than this fit into a group's time.
        most = np.clip(np.bincount(blocks.group, blocks.durations) // quantity.merge, 1, most).astype(np.int64)
    return Terms(blocks.count(blocks.durations >= quantity.duration), blocks.count(), size=most.max())


def short_blocks(outcomes: Outcomes, quantity: Quantity) -> Terms:
    long = long_blocks(outcomes, quantity)
    return Terms(long.bottom - long.top, long.bottom, size=long.size)

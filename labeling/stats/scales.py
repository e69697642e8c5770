"""How far apart labels lie on each kind of question (Krippendorff 2011), and so alpha on weighted cells.

`totals` holds the judgments of each label. It and `weights` are one row, or a row for each draw.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from labeling.stats.cells import Cells
from labeling.stats.dirichlet import Floats

# In judgments: small beside any label's total, and large enough for the difference to survive rounding.
_STEP = 0.01


@dataclass(frozen=True)
class Scale(ABC):
    cells: Cells

    @abstractmethod
    def observed(self, totals: Floats) -> Floats:
        """For one ticket of each cell: the distance over its m (m - 1) ordered pairs, divided by m - 1."""

    @abstractmethod
    def expected(self, totals: Floats) -> Floats:
        """The distance over all ordered pairs of judgments, whatever their tickets."""

    def alpha(self, weights: Floats) -> Floats:
        return self._alpha(weights, self.cells.label_totals(weights))

    def influence(self, weights: Floats) -> Floats:
        """How much one more ticket in each cell would move alpha: the derivative by its weight."""
        totals = self.cells.label_totals(weights)
        direct: Floats = -(totals.sum() - 1) * self.observed(totals) / self.expected(totals)
        nudged = np.array([self._alpha(weights, totals + step) for step in _STEP * np.eye(len(totals))])
        return direct + self.cells.cell_totals((nudged - self._alpha(weights, totals)) / _STEP)

    def _alpha(self, weights: Floats, totals: Floats) -> Floats:
        # With very few tickets a draw can weigh less than one judgment, which would lift alpha above 1.
        others = np.maximum(_sum(totals) - 1, 0)
        return 1 - others * _dot(weights, self.observed(totals)) / self.expected(totals)


class Nominal(Scale):
    """Any two labels are one apart."""

    def observed(self, totals: Floats) -> Floats:
        return self.cells.sizes * (1 - self.cells.agreement)

    def expected(self, totals: Floats) -> Floats:
        return _sum(totals) ** 2 - _dot(totals, totals)


class Ordinal(Scale):
    """Two labels lie apart by the squared difference of their midranks.

    The last label, out of scope, has no rank. It is as far from every other as the scale's ends are from
    each other: treating it as missing would hide that people disagree on scope.
    """

    def observed(self, totals: Floats) -> Floats:
        ranks, span = _midranks(totals)
        on_scale = self.cells.cell_totals(np.append(np.ones(self.cells.label_count - 1), 0))
        spread = on_scale * self.cells.cell_totals(ranks**2) - self.cells.cell_totals(ranks) ** 2
        across = on_scale * (self.cells.sizes - on_scale) * span[..., np.newaxis] ** 2
        return (spread + across) * (2 / (self.cells.sizes - 1))

    def expected(self, totals: Floats) -> Floats:
        ranks, span = _midranks(totals)
        return 2 * _sum(totals[..., :-1]) * (_dot(totals, ranks**2) + totals[..., -1] * span**2)

    @staticmethod
    def distances(totals: Floats) -> Floats:
        """The distance between every two labels."""
        ranks, span = _midranks(totals)
        table = np.subtract.outer(ranks, ranks) ** 2
        table[-1, :-1] = table[:-1, -1] = span**2
        return table


def _midranks(totals: Floats) -> tuple[Floats, Floats]:
    """Each label's midrank less the mean rank (0 for out of scope), and the gap between the scale's ends."""
    running = np.cumsum(totals, axis=-1)
    ranks = running - (totals + running[..., -2:-1]) / 2
    ranks[..., -1] = 0
    return ranks, ranks[..., -2] - ranks[..., 0]


def _sum(rows: Floats) -> Floats:
    return _dot(rows, np.ones(rows.shape[-1]))


def _dot(left: Floats, right: Floats) -> Floats:
    products: Floats = np.einsum("...i,...i->...", left, right)
    return products

"""Which labels get confused, and by whom."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from labeling.stats.grouping import sum_by, tally_pairs
from labeling.stats.ratings import Ratings

SWAPS_SHOWN = 3


@dataclass(frozen=True)
class Swap:
    """On this many tickets `first_rater` gave a confusion's first label, and `second_rater` its second."""

    first_rater: int
    second_rater: int
    tickets: int


@dataclass(frozen=True)
class Confusion:
    """Two labels in the card's order, the tickets that got both, and the commonest swaps behind them."""

    first: int
    second: int
    tickets: int
    swaps: tuple[Swap, ...]


@dataclass(frozen=True)
class Confusions:
    """`diagonal` has, for every label, the tickets on which at least two people gave it."""

    pairs: tuple[Confusion, ...]
    diagonal: tuple[int, ...]


def confusions(ratings: Ratings) -> Confusions:
    """Every two labels that met on a ticket, most tickets first."""
    cells = ratings.cells
    firsts, seconds, tickets = tally_pairs(cells.cell, cells.label, cells.label_count, cells.tickets)
    order = np.argsort(-tickets, kind="stable")
    swaps = _commonest_swaps(ratings)
    pairs = tuple(
        Confusion(first, second, count, tuple(swaps[first * ratings.label_count + second]))
        for first, second, count in np.column_stack([firsts, seconds, tickets])[order].tolist()
    )
    diagonal = sum_by(cells.label, cells.tickets[cells.cell] * (cells.count >= 2), cells.label_count)
    return Confusions(pairs, tuple(diagonal.tolist()))


def _commonest_swaps(ratings: Ratings) -> dict[int, list[Swap]]:
    met, (ids, _) = ratings.encounters, ratings.people
    rows = np.flatnonzero(met.label != met.other_label)
    label, other_label = met.label[rows], met.other_label[rows]
    pair = np.minimum(label, other_label) * ratings.label_count + np.maximum(label, other_label)
    order = np.lexsort((-met.tickets[rows], pair))
    rows, pair = rows[order], pair[order]
    leading = pair != np.append(np.full(SWAPS_SHOWN, -1), pair)[: len(pair)]
    rows, pair = rows[leading], pair[leading]

    people = ids[[met.rater[rows], met.other_rater[rows]]]
    firsts, seconds = np.where(met.label[rows] < met.other_label[rows], people, people[::-1])
    swaps = defaultdict(list)
    for key, *swap in np.column_stack([pair, firsts, seconds, met.tickets[rows]]).tolist():
        swaps[key].append(Swap(*swap))
    return swaps

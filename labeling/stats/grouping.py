"""Grouping of integer arrays, without a Python loop over their entries."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Number = TypeVar("Number", np.int64, np.float64)


def renumber(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values in ascending order, and each entry's position among them."""
    if len(values) and int(values.max()) - int(values.min()) < 8 * len(values):
        # Ids from a database lie close together, and then a lookup table is much faster than sorting.
        lowest = values.min()
        offsets = values - lowest
        present = np.zeros(offsets.max() + 1, dtype=np.bool_)
        present[offsets] = True
        distinct = np.flatnonzero(present)
        positions = np.empty(len(present), dtype=np.int64)
        positions[distinct] = np.arange(len(distinct))
        return distinct + lowest, positions[offsets]
    return np.unique(values, return_inverse=True)


def sum_by(groups: Ints, values: NDArray[Number], length: int) -> NDArray[Number]:
    """The sum of the values in each of the groups 0 to `length - 1`."""
    sums = np.zeros(length, dtype=values.dtype)
    np.add.at(sums, groups, values)
    return sums


def tally_pairs(groups: Ints, members: Ints, kinds: int, weights: Ints) -> tuple[Ints, Ints, Ints]:
    """Every two members that share a group, the lower first, and the total weight of the groups they share.

    Members are below `kinds`, and `weights` has an entry for each group. Pairs are counted in batches,
    so memory follows the number of distinct pairs even where groups are large.
    """
    groups, members = np.divmod(np.sort(groups * kinds + members), kinds)
    keys, amounts = [groups[:0]], [groups[:0]]
    for first, second in _neighbours(groups):
        keys.append(members[first] * kinds + members[second])
        amounts.append(weights[groups[first]])
        if sum(map(len, keys[1:])) > max(len(members), len(keys[0])):
            keys, amounts = _merged(keys, amounts)
    (pairs,), (totals,) = _merged(keys, amounts)
    return pairs // kinds, pairs % kinds, totals


def _neighbours(groups: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The positions in a sorted array that hold equal values one step apart, then two steps, and so on."""
    followed = np.append(groups[1:] == groups[:-1], False)
    first = np.flatnonzero(followed)
    second = first + 1
    while len(first):
        yield first, second
        going_on = np.flatnonzero(followed[second])
        first, second = first[going_on], second[going_on] + 1


def _merged(keys: list[Ints], amounts: list[Ints]) -> tuple[list[Ints], list[Ints]]:
    distinct, positions = renumber(np.concatenate(keys))
    return [distinct], [sum_by(positions, np.concatenate(amounts), len(distinct))]

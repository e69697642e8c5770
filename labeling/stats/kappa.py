"""Cohen's kappa (1960) for every two people who share tickets."""

from dataclasses import dataclass

import numpy as np

from labeling.stats.estimate import Estimate
from labeling.stats.grouping import renumber, sum_by
from labeling.stats.ratings import ONE_LABEL, Ratings


@dataclass(frozen=True)
class RaterPair:
    first: int
    second: int
    tickets: int
    raw: float
    kappa: Estimate


def beyond_chance(raw: float, chance: float) -> Estimate:
    """The form of every kappa: the share of the room above chance that raw agreement takes up."""
    return ONE_LABEL if chance == 1 else Estimate((raw - chance) / (1 - chance))


def rater_pairs(ratings: Ratings, limit: int | None = None) -> tuple[RaterPair, ...]:
    """The pairs that share most tickets first, and at most `limit` of them."""
    met, (ids, _) = ratings.encounters, ratings.people
    pairs, pair = renumber(met.rater * len(ids) + met.other_rater)
    tickets = sum_by(pair, met.tickets, len(pairs))
    matching = sum_by(pair, met.tickets * (met.label == met.other_label), len(pairs))
    shown = np.argsort(-tickets, kind="stable")[:limit]

    # Each person's use of each label, on the tickets of that pair alone.
    rows = np.flatnonzero(np.isin(pair, shown))
    offsets, amounts = pair[rows] * ratings.label_count, met.tickets[rows]
    uses, use = renumber(np.concatenate([offsets + met.label[rows], offsets + met.other_label[rows]]))
    by_first, by_second = (sum_by(half, amounts, len(uses)) for half in np.split(use, 2))
    by_chance = sum_by(uses // ratings.label_count, by_first * by_second, len(pairs))

    columns = (
        ids[pairs[shown] // len(ids)],
        ids[pairs[shown] % len(ids)],
        tickets[shown],
        matching[shown] / tickets[shown],
        by_chance[shown] / tickets[shown] ** 2,
    )
    return tuple(
        RaterPair(first, second, count, raw, beyond_chance(raw, chance))
        for first, second, count, raw, chance in zip(*(column.tolist() for column in columns), strict=True)
    )

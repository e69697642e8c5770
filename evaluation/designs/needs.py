"""The tickets that a design needs, and those that a random sample does, if the traffic is like some scored tickets.

For each size, a typical sample is made of those tickets and judged by the scorer's own interval. The size is enough
when that interval would still meet the target after the bad luck that one sample in five has.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import NormalDist

import numpy as np

from evaluation.criteria import Criterion
from evaluation.planning.binomial import MOST_TICKETS, POWER
from evaluation.scoring.measurement import Quantity
from evaluation.scoring.outcomes import Ints
from evaluation.scoring.scorer import Scorer
from evaluation.scoring.weighting import Weighting
from labeling.stats.dirichlet import Floats
from labeling.stats.strata import Strata, allocate, fewest, in_proportion

_DRAWS = 2_000
_PRECISION = 1.04
_ONE_SPREAD = NormalDist().cdf(-1)
_BAD_LUCK = NormalDist().inv_cdf(POWER)
LISTED = 6

Asked = tuple[Criterion, Quantity]


@dataclass(frozen=True)
class Sampler:
    """Typical samples of one kind, up to the largest that the pool allows."""

    least: int
    most: int
    sample: Callable[[int], Scorer]

    @classmethod
    def by_design(cls, seen: Scorer, weighting: Weighting, rates: Floats) -> "Sampler":
        """`seen` is weighted by the same strata, and has tickets in each that is sampled."""
        order, populations = _in_order(seen), weighting.strata.populations
        members = [order[weighting.strata.codes[order] == code] for code in range(len(populations))]

        def sample(size: int) -> Scorer:
            counts = allocate(populations, rates, size).tolist()
            parts = (own[in_proportion(np.ones(len(own)), n)] for own, n in zip(members, counts, strict=True) if n)
            places = np.concatenate(list(parts))
            return seen.on(places, replace(weighting, strata=Strata.of(weighting.strata.codes[places], populations)))

        most = min(int(populations[rates > 0].sum()), MOST_TICKETS)
        return cls(int(fewest(populations, rates).sum()), most, cache(sample))

    @classmethod
    def at_random(cls, seen: Scorer, strata: Strata) -> "Sampler":
        order, most = _in_order(seen), min(int(strata.populations.sum()), MOST_TICKETS)
        return cls(min(10, most), most, cache(lambda n: seen.on(order[in_proportion(strata.weights[order], n)], None)))

    def suffices(self, size: int, asked: Asked, value: float, tail: float) -> bool:
        (criterion, quantity), sample = asked, self.sample(size)
        judged, spread = (sample.measure_with(quantity, _DRAWS, each) for each in (tail, _ONE_SPREAD))
        if judged.value is None or judged.low is None or judged.high is None:
            return False
        # The typical sample's own figure is off by what rounding to whole tickets does.
        shift, luck = value - judged.value, _BAD_LUCK * ((spread.high or 0) - (spread.low or 0)) / 2
        floor, ceiling = criterion.at_least, criterion.at_most
        above = floor is None or judged.low + shift - luck >= floor or judged.low >= floor == 0
        return above and (ceiling is None or judged.high + shift + luck <= ceiling)

    def need(self, asked: Asked, value: float, tail: float) -> int | None:
        """To within a few percent. None if the pool is too small, or the figure is not inside the target."""
        floor, ceiling = asked[0].at_least, asked[0].at_most
        if (floor is not None and value < floor) or (ceiling is not None and value > ceiling):
            return None
        short, enough = self.least - 1, min(max(self.least, 100), self.most)
        while not self.suffices(enough, asked, value, tail):
            if enough == self.most:
                return None
            short, enough = enough, min(4 * enough, self.most)
        while enough > _PRECISION * short + 1:
            middle = min(round((max(short, 1) * enough) ** 0.5) + 1, enough - 1)
            short, enough = (short, middle) if self.suffices(middle, asked, value, tail) else (middle, enough)
        return enough


@dataclass(frozen=True)
class Needs:
    quantity: Quantity
    value: float | None
    tickets: list[int | None]  # by sampler


def needs(seen: Scorer, criteria: Sequence[Asked], samplers: Sequence[Sampler], tail: float) -> Iterator[Needs]:
    """Of the first few criteria, and of any later one that asks more of some sampler than all before it."""
    most: list[int | None] = [each.least for each in samplers]
    for position, asked in enumerate(criteria):
        value = seen.measure_with(asked[1], draws=1).value
        met = (
            size is None or (value is not None and each.suffices(size, asked, value, tail))
            for each, size in zip(samplers, most, strict=True)
        )
        if position >= LISTED and all(met):
            continue
        tickets = [None if value is None else each.need(asked, value, tail) for each in samplers]
        most = [None if a is None or b is None else max(a, b) for a, b in zip(most, tickets, strict=True)]
        yield Needs(asked[1], value, tickets)


def _in_order(seen: Scorer) -> Ints:
    """Tickets that are alike stand together, so that an even pick takes its share of each kind."""
    sides = [*seen.outcomes.values(), *seen.of_incumbent.values()]
    kinds = [codes for each in sides for codes in (each.answer, each.truth)]
    return np.lexsort([*kinds, *(each.kinds for each in sides), *(each.accurate for each in sides)])

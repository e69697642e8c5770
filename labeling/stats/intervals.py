"""Intervals with a closed form. Each end is wrong with probability `tail`.

SciPy is imported inside the functions, because pages and commands load this module without calling it.
"""

import math
from bisect import bisect_left
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from labeling.stats.estimate import Estimate

_NO_DATA = Estimate(None, reason="There is nothing to count.")


def clopper_pearson(hits: int, total: int, tail: float) -> Estimate:
    """The exact interval of a proportion (Clopper and Pearson 1934). 77 of 78 gives 0.9306 to 0.9997."""
    from scipy.special import betaincinv

    if not total:
        return _NO_DATA
    misses = total - hits
    low = float(betaincinv(hits, misses + 1, tail)) if hits else 0.0
    high = 1 - float(betaincinv(misses, hits + 1, tail)) if misses else 1.0
    return Estimate(hits / total, low, high)


def wilson(hits: int, total: int, tail: float) -> Estimate:
    """The score interval (Wilson 1927). 77 of 78 gives 0.931 to 0.998. Near 0 and 1 it errs beyond `tail`."""
    if not total:
        return _NO_DATA
    z = NormalDist().inv_cdf(1 - tail)
    centre = (hits + z * z / 2) / (total + z * z)
    reach = z * math.sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    return Estimate(hits / total, centre - reach if hits else 0.0, centre + reach if hits < total else 1.0)


def percentile(values: NDArray[np.float64], share: float, tail: float) -> Estimate:
    """The smallest value that `share` of the values do not exceed, between two order statistics.

    It assumes no distribution, so a small sample leaves an end open: the 95th percentile needs 72 values.
    """
    count = len(values)
    if not count:
        return _NO_DATA
    ordered = np.sort(values)
    lower_rank = _binomial_quantile(tail, count, share)
    upper_rank = _binomial_quantile(1 - tail, count, share) + 1
    low = float(ordered[lower_rank - 1]) if lower_rank >= 1 else None
    high = float(ordered[upper_rank - 1]) if upper_rank <= count else None
    reason = None
    if low is None or high is None:
        needed = math.ceil(math.log(tail) / math.log(max(share, 1 - share)))
        reason = f"Bounding this percentile takes {needed:,} measurements, and the sample has {count:,}."
    return Estimate(float(np.quantile(ordered, share, method="inverted_cdf")), low, high, reason)


def _binomial_quantile(probability: float, trials: int, chance: float) -> int:
    from scipy.special import betaincc

    return bisect_left(range(trials), probability, key=lambda k: betaincc(k + 1, trials - k, chance))

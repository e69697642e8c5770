"""Noticing that slow calls came together, which the intervals assume they do not."""

import numpy as np

from evaluation.scoring.outcomes import Bools
from labeling.stats.dirichlet import Floats

WARNING = (
    "Slow calls came in bursts, so the intervals of latency and of the fallback share are too narrow. "
    "Measure again at another time before relying on them."
)
_SLOWER_THAN = (0.5, 0.9, 0.95)
_CHANCE = 0.001
# Among very many calls, clumping too slight to matter would still be beyond chance.
_LEAST_CLUMPING = 0.9
# Any machine's jitter comes in streaks. To count as slow, a call must stand out from the quickest quarter.
_SLOW_FACTOR, _SLOW_MARGIN_MS = 1.25, 10


def is_bursty(latency_ms: Floats, fell_back: Bools) -> bool:
    """Takes the tickets' order for the order of the calls."""
    known = latency_ms[~np.isnan(latency_ms)]
    if not len(known):
        return _clumps(fell_back)
    levels = np.maximum(np.quantile(known, _SLOWER_THAN), _SLOW_FACTOR * np.quantile(known, 0.25) + _SLOW_MARGIN_MS)
    return any(map(_clumps, [fell_back, *(known > level for level in levels)]))


def _clumps(slow: Bools) -> bool:
    """The exact runs test (Wald and Wolfowitz 1940): do the slow calls form fewer runs than chance would give?"""
    from scipy.special import gammaln

    calls, count = len(slow), int(slow.sum())
    runs, gaps = int(slow[:1].sum() + (slow[1:] & ~slow[:-1]).sum()), calls - count + 1
    if not count or runs > _LEAST_CLUMPING * count * gaps / calls:
        return False

    def log_choose(n: int, k: Floats | int) -> Floats:
        return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))

    fewer = np.arange(1.0, runs + 1)
    chances = np.exp(log_choose(count - 1, fewer - 1) + log_choose(gaps, fewer) - log_choose(calls, count))
    return bool(chances.sum() < _CHANCE)

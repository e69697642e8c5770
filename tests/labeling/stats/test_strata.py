"""Allocation, and the interval of a weighted share."""

import numpy as np
import pytest
from scipy.stats import binom

from labeling.stats.strata import allocate
from labeling.stats.weighted_proportion import weighted_proportion

VAST = 10**9


def allocated(populations, rates, size, drawn=None):
    return allocate(np.array(populations), np.array(rates, dtype=float), size, drawn and np.array(drawn)).tolist()


@pytest.mark.parametrize(
    ("populations", "rates", "size", "drawn", "expected"),
    [
        ([100, 900], [1, 1], 200, None, [20, 180]),
        ([100, 900], [3, 1], 120, None, [30, 90]),
        ([20, 980], [50, 1], 100, None, [20, 80]),  # No more than it holds.
        ([30, 9970], [1, 1], 100, None, [10, 90]),  # Every stratum is sampled.
        ([4, 996], [1, 1], 50, None, [4, 46]),
        ([60, 940], [1, 0], 100, None, [60, 0]),
        ([100, 900], [1, 1], 200, [50, 50], [50, 150]),  # A top-up goes where the sample is short.
    ],
)
def test_tickets_are_shared_out_by_rate(populations, rates, size, drawn, expected):
    assert allocated(populations, rates, size, drawn) == expected


def test_an_allocation_always_adds_up():
    rng = np.random.default_rng(0)
    for _ in range(100):
        populations, size = rng.integers(30, 3000, 6), int(rng.integers(60, 180))
        counts = allocate(populations, rng.uniform(0.5, 30, 6), size)
        assert counts.sum() == size
        assert ((counts >= 10) & (counts <= populations)).all()


def interval(hits, sampled, populations):
    found = weighted_proportion(np.array(hits), np.array(sampled), np.array(populations), 0.025)
    return found.value, found.low, found.high


@pytest.mark.parametrize(
    ("hits", "total", "low", "high"), [(77, 78, 0.9306, 0.9997), (59, 59, 0.9394, 1), (687, 800, 0.8327, 0.8822)]
)
def test_one_stratum_gives_clopper_pearson(hits, total, low, high):
    assert interval([hits], [total], [5000]) == pytest.approx((hits / total, low, high), abs=1e-4)


def test_unseen_misses_are_put_where_the_sample_is_thinnest():
    # 20 flawless tickets allow a rate of 0.025 ** (1 / 20) in their stratum, which is 90% of the pool.
    _, low, _ = interval([200, 20], [200, 20], [VAST, 9 * VAST])
    assert low == pytest.approx(0.1 + 0.9 * 0.025 ** (1 / 20), abs=0.03)
    assert low < 0.1 + 0.9 * 0.025 ** (1 / 20)


def test_a_pool_labeled_whole_says_no_more_of_the_traffic_than_a_random_sample():
    # Clopper-Pearson gives 0.880 to 0.918 for 900 of 1,000. Known shares would leave almost nothing in doubt.
    assert interval([0, 900], [100, 900], [100, 900]) == pytest.approx((0.9, 0.880, 0.918), abs=0.002)
    assert interval([0, 900], [100, 900], [VAST, 9 * VAST])[1] > 0.895


def test_the_lower_end_is_too_high_at_most_once_in_forty_whatever_the_rates():
    """Summed over every outcome of two strata, so there is no simulation error."""
    sampled, shares = (14, 12), np.array([0.25, 0.75])
    hits = [np.arange(count + 1) for count in sampled]
    lows = np.array([[interval([a, b], sampled, shares * VAST)[1] for b in hits[1]] for a in hits[0]])
    rates = np.linspace(0, 1, 41)
    worst = max(
        binom.pmf(hits[0], sampled[0], a) @ (lows > shares @ (a, b)) @ binom.pmf(hits[1], sampled[1], b)
        for a in rates
        for b in rates
    )
    assert 0.01 < worst <= 0.025

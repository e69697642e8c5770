import numpy as np
import pytest
from scipy.stats import binom, binomtest

from evaluation.planning.binomial import RateTest


@pytest.mark.parametrize(
    ("tail", "hits", "trials", "needed"), [(0.025, 0, 0, 478), (0.0125, 77, 78, 485), (0.025, 77, 78, 400)]
)
def test_the_published_numbers_for_a_floor_of_97_at_a_true_99(tail, hits, trials, needed):
    assert RateTest(0.97, None, tail, hits=hits, trials=trials).trials_needed(0.99) == needed


def test_a_ceiling_mirrors_a_floor():
    assert RateTest(None, 0.03, 0.0125, hits=1, trials=78).trials_needed(0.01) == 485


@pytest.mark.parametrize("method", ["exact", "wilson"])
@pytest.mark.parametrize(("floor", "ceiling", "rate"), [(0.1, 0.5, 0.3), (0.6, None, 0.8), (None, 0.2, 0.05)])
def test_power_is_the_chance_of_the_counts_whose_interval_passes(method, floor, ceiling, rate):
    def passes(hits):
        low, high = binomtest(4 + hits, 70).proportion_ci(0.95, method)
        return low >= (floor or 0) and high <= (ceiling or 1)

    expected = sum(binom.pmf(hits, 60, rate) for hits in range(61) if passes(hits))
    test = RateTest(floor, ceiling, 0.025, method == "wilson", hits=4, trials=10)

    assert expected > 0.05
    assert test.power(np.array([60]), rate)[0] == pytest.approx(expected)


@pytest.mark.parametrize(("floor", "rate"), [(0.5, 0.58), (0.7, 0.74), (0.9, 0.93), (0.99, 0.997)])
def test_power_stays_from_the_number_given_and_not_from_one_fewer(floor, rate):
    sizes = np.arange(1, 4000)
    power = binom.sf(binom.isf(0.025, sizes, floor), sizes, rate)

    assert RateTest(floor, None, 0.025).trials_needed(rate) == sizes[power < 0.8].max() + 1


@pytest.mark.parametrize(("floor", "rate", "wilson"), [(0.7, 0.7005, False), (1, 1, False), (1, 1, True)])
def test_some_targets_are_out_of_reach(floor, rate, wilson):
    assert RateTest(floor, None, 0.025, wilson).trials_needed(rate) is None

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from labeling.stats.intervals import clopper_pearson, percentile, wilson

counts = st.integers(1, 100_000).flatmap(lambda total: st.tuples(st.integers(0, total), st.just(total)))
tails = st.sampled_from([0.025, 0.0125, 0.00025])


@pytest.mark.parametrize(
    ("hits", "total", "score_ends", "exact_ends"),
    [
        (77, 78, (0.931, 0.998), (0.9306, 0.9997)),
        (59, 59, (0.939, 1), (0.9394, 1)),
        (687, 800, (0.833, 0.881), (0.8327, 0.8822)),
        (99, 100, (0.946, 0.998), (0.9455, 0.9997)),
        (297, 300, (0.971, 0.997), (0.9711, 0.9979)),
        (990, 1000, (0.982, 0.995), (0.9817, 0.9952)),
    ],
)
def test_proportions_give_the_reference_intervals(hits, total, score_ends, exact_ends):
    by_score, exact = wilson(hits, total, 0.025), clopper_pearson(hits, total, 0.025)
    assert (round(by_score.low, 3), round(by_score.high, 3)) == score_ends
    assert (round(exact.low, 4), round(exact.high, 4)) == exact_ends


@pytest.mark.parametrize(("interval", "method"), [(clopper_pearson, "exact"), (wilson, "wilson")])
@given(counts, tails)
def test_proportions_agree_with_scipy(interval, method, count, tail):
    expected = stats.binomtest(*count).proportion_ci(1 - 2 * tail, method)
    found = interval(*count, tail)
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-9)
    assert 0 <= found.low <= found.value <= found.high <= 1


@given(st.integers(1, 5000), st.sampled_from([0.5, 0.95, 0.99]), tails)
def test_a_percentile_lies_between_the_order_statistics_that_the_binomial_names(count, share, tail):
    ranks = np.random.default_rng(count).permutation(count) + 1.0
    lower, upper = stats.binom.ppf([tail, 1 - tail], count, share) + np.array([0, 1])
    found = percentile(ranks, share, tail)
    assert found.low == (lower if lower >= 1 else None)
    assert found.high == (upper if upper <= count else None)
    assert found.value - 1 < share * count <= found.value + 1e-9


def test_the_95th_percentile_has_no_upper_bound_below_72_values():
    short = percentile(np.ones(71), 0.95, 0.025)
    assert short.high is None
    assert "72" in short.reason
    assert percentile(np.ones(72), 0.95, 0.025).high == 1


def test_no_data_gives_no_number_and_says_why():
    for found in (clopper_pearson(0, 0, 0.025), wilson(0, 0, 0.025), percentile(np.ones(0), 0.5, 0.025)):
        assert (found.value, found.low, found.high) == (None, None, None)
        assert found.reason

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from labeling.stats import dirichlet, large_sample
from labeling.stats.alpha import alpha
from tests.labeling.stats.agreement_cases import simulated, written


def bounds(ratings, seed=0, tail=0.025):
    estimate = alpha(ratings, np.random.default_rng(seed), tail)
    return estimate.low, estimate.high


@pytest.mark.parametrize("overlap", [2, 30])
def test_the_interval_is_that_of_weighting_every_ticket_and_one_imagined(overlap):
    people = ["0" * 20 + "1" * 8 + "2" * 2, "0" * 18 + "1" * 9 + "2" * 3] * (overlap // 2)
    real = sum(np.eye(3)[list(map(int, answers))] for answers in people)
    weights = np.random.default_rng(1).exponential(size=(50_000, 31))

    def quantile(imagined, level):
        counts = np.vstack([real, imagined])
        totals = weights @ counts
        size = totals.sum(axis=1)
        observed = weights @ (overlap**2 - (counts**2).sum(axis=1)) / (overlap - 1)
        return np.quantile(1 - (size - 1) * observed / (size**2 - (totals**2).sum(axis=1)), level)

    expected = quantile([0, overlap / 2, overlap / 2], 0.025), quantile([0, 0, overlap], 0.975)
    assert bounds(written(*people)) == pytest.approx(expected, abs=0.006)


@pytest.mark.parametrize("ordinal", [False, True])
def test_a_few_flawless_tickets_do_not_prove_reliability(ordinal):
    low, high = bounds(written("01230123", "01230123", ordinal=ordinal))
    assert low < 0.667
    assert high == pytest.approx(1)


def test_the_interval_depends_on_the_seed_but_not_on_order_ids_or_unused_labels():
    ratings = written("0011220", "0012221")
    other = replace(ratings, tickets=90 - 3 * ratings.tickets[::-1], labels=ratings.labels[::-1], label_count=1001)
    assert bounds(ratings) == bounds(other) != bounds(ratings, seed=1)


@pytest.mark.parametrize("ordinal", [False, True])
def test_thirty_tickets_rarely_put_the_truth_outside_the_interval(monkeypatch, ordinal):
    monkeypatch.setattr(dirichlet, "MOST_DRAWS", 400)
    rng = np.random.default_rng(3)
    samples = [simulated(rng, 30, [0.6, 0.3, 0.1, 0], 0.1, ordinal=ordinal) for _ in range(300)]
    lows, highs = np.array([bounds(sample, seed) for seed, sample in enumerate(samples)]).T
    assert np.mean(lows > 0.81) <= 0.025
    assert np.mean(highs < 0.81) <= 0.025


@pytest.mark.parametrize("tail", [0.025, 0.005])
@pytest.mark.parametrize(
    ("shares", "slip", "ordinal"),
    [([0.9, 0.07, 0.03, 0], 0.15, False), ([0.5, 0.5, 0], 0.02, False), ([0.2, 0.5, 0.2, 0.1], 0.2, True)],
)
def test_the_large_sample_form_gives_the_drawn_interval(monkeypatch, shares, slip, ordinal, tail):
    ratings = simulated(np.random.default_rng(4), 2_000, shares, slip, ordinal=ordinal)
    shortcut = bounds(ratings, tail=tail)
    assert shortcut == bounds(ratings, seed=1, tail=tail)
    monkeypatch.setattr(large_sample, "FEWEST_TICKETS", 2_001)
    low, high = bounds(ratings, tail=tail)
    assert (low, high) != shortcut
    assert shortcut == pytest.approx((low, high), abs=0.015 * (high - low))


@pytest.mark.parametrize(
    ("first", "second"),
    [("01" * 2_000, "01" * 2_000), ("0" * 4_000 + "111", "0" * 4_000 + "110")],
    ids=["no dispute", "a rare label decides"],
)
def test_a_large_sample_that_turns_on_few_tickets_is_still_drawn(first, second):
    ratings = written(first, second)
    assert bounds(ratings)[0] != bounds(ratings, seed=1)[0]


def test_many_labels_need_no_table_of_tickets_by_labels():
    ratings = simulated(np.random.default_rng(5), 50_000, np.full(150, 1 / 150), 0.1, overlap=3)
    tracemalloc.start()
    low, high = bounds(ratings, tail=0.001)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0.8 < low < 0.81 < high < 0.82
    assert peak < 50_000 * 150 * 8 / 2

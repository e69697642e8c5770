import numpy as np
import pytest
from scipy import stats

from evaluation.scoring import f1
from tests.evaluation.scoring.samples import NONE, counted, measured, numbered_card, tickets


def test_the_interval_of_one_label_is_that_of_drawing_with_an_imagined_ticket():
    found = measured("f1", counted({(0, 0): 30, (0, NONE): 4, (1, 0): 3, (1, 1): 50}), label="billing")
    hits, mistakes, imagined = np.random.default_rng(0).gamma([30, 7, 1], size=(200_000, 3)).T
    low = np.quantile(2 * hits / (2 * hits + mistakes + imagined), 0.025)
    high = np.quantile(2 * (hits + imagined) / (2 * (hits + imagined) + mistakes), 0.975)
    assert (found.low, found.high) == pytest.approx((low, high), abs=0.002)


@pytest.mark.parametrize("metric", ["macro_f1", "weighted_f1"])
def test_a_flawless_sample_of_two_even_labels_proves_no_more_than_it_does_for_accuracy(metric):
    """With two even labels and even errors, both means equal accuracy, whose exact bound is known."""
    found = measured(metric, counted({(0, 0): 500, (1, 1): 500}), numbered_card(2))
    assert 0.99 < found.low < 0.025 ** (1 / 1000) + 0.0001


def test_a_label_without_tickets_could_score_anything_unless_it_is_excluded():
    inputs, card = counted({(0, 0): 4500, (0, 1): 500, (1, 1): 4500, (1, 0): 500}), numbered_card(3)
    open_ended, excluded = measured("macro_f1", inputs, card), measured("macro_f1", inputs, card, exclude="2")
    assert open_ended.value == excluded.value == pytest.approx(0.9)
    assert (excluded.low, excluded.high) == pytest.approx(stats.binomtest(9000, 10_000).proportion_ci(), 1e-3)
    assert open_ended.low == pytest.approx(excluded.low * 2 / 3, abs=1e-3)
    assert open_ended.high == pytest.approx((excluded.high * 2 + 1) / 3, abs=1e-3)
    assert "1 of 3" in open_ended.reason


def test_tickets_of_an_excluded_label_still_count_against_the_label_they_were_given():
    found = measured("macro_f1", counted({(0, 0): 10, (1, 0): 10}), numbered_card(2), exclude="1")
    assert found.value == pytest.approx(2 / 3)


@pytest.mark.parametrize("metric", ["macro_f1", "weighted_f1"])
def test_merging_the_cells_of_a_large_matrix_widens_its_interval_only_slightly(metric, monkeypatch):
    rng = np.random.default_rng(5)
    truth = rng.choice(25, 4000, p=np.arange(3, 28) / 375)
    inputs = tickets(truth, np.where(rng.random(4000) < 0.7, truth, rng.integers(NONE, 25, 4000)))
    merged = measured(metric, inputs, numbered_card(25))
    monkeypatch.setattr(f1, "_CELLS_KEPT_APART", 10_000)
    apart = measured(metric, inputs, numbered_card(25))
    assert merged != apart
    assert (merged.low, merged.high) == pytest.approx((apart.low, apart.high), abs=0.002)
    assert merged.high - merged.low > 0.98 * (apart.high - apart.low)

"""Calibration, against scikit-learn and SciPy."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, log_loss

from evaluation.scoring.accounts import calibrated
from evaluation.scoring.confidences import fit_temperature
from tests.evaluation.scoring.samples import NONE, numbered_card, plan_of, scored, tickets
from workspace.errors import Invalid

PLAN = plan_of({"metric": "ece", "at_most": 0.1}, {"metric": "brier", "at_most": 0.5})
SEEDS = st.integers(0, 10_000)


def simulated(seed, labels=5, count=300, temperature=1.0, decimals=12):
    """Tickets whose labels follow the probabilities, once those are scaled by the temperature."""
    rng = np.random.default_rng(seed)
    logits = 3 * rng.standard_normal((count, labels))
    truth = (softmax(logits, axis=1).cumsum(axis=1) < rng.random((count, 1))).sum(axis=1)
    chances = softmax(logits * temperature, axis=1)
    split, answers = tickets(truth, chances.argmax(axis=1), confidence=chances.max(axis=1).round(decimals))
    return split, replace(answers, probabilities={"queue": np.column_stack([chances, np.zeros(count)])})


@given(SEEDS, st.sampled_from([1, 2, 12]))
def test_the_diagram_the_error_and_the_brier_score_of_a_confidence_are_scikit_learns(seed, decimals):
    split, answers = simulated(seed, temperature=2, decimals=decimals)
    right, sure = answers.labels["queue"] == split.labels["queue"], answers.confidence["queue"]
    shares, means = calibration_curve(right, sure, n_bins=10, strategy="quantile")

    card = scored(PLAN, (split, replace(answers, probabilities={})))

    bins = card["questions"][0]["calibration"]["before"]["bins"]
    assert [each["accuracy"] for each in bins] == pytest.approx(shares)
    assert [each["confidence"] for each in bins] == pytest.approx(means)
    error, brier = card["criteria"]
    assert error["value"] == pytest.approx(np.average(abs(shares - means), weights=[each["tickets"] for each in bins]))
    assert brier["value"] == pytest.approx(brier_score_loss(right, sure))


@given(SEEDS, st.integers(2, 6))
def test_the_brier_score_of_probabilities_is_scikit_learns(seed, labels):
    split, answers = simulated(seed, labels)
    expected = brier_score_loss(split.labels["queue"], answers.probabilities["queue"][:, :-1], labels=range(labels))
    assert scored(PLAN, (split, answers), numbered_card(labels))["criteria"][1]["value"] == pytest.approx(expected)


@pytest.mark.parametrize("temperature", [0.2, 0.7, 1, 1.5])
def test_the_fitted_temperature_minimises_the_log_loss_and_undoes_the_true_one(temperature):
    split, answers = simulated(3, count=4000, temperature=temperature)
    truth, logs = split.labels["queue"], np.log(answers.probabilities["queue"][:, :-1])
    best = minimize_scalar(lambda t: log_loss(truth, softmax(logs / t, axis=1)), bounds=(0.1, 5), method="bounded").x

    fitted = fit_temperature(truth, answers, "queue")

    assert fitted == pytest.approx(best, rel=1e-3)
    assert fitted == pytest.approx(temperature, rel=0.06)


def test_the_gain_is_the_share_of_the_brier_score_that_scaling_takes_away():
    split, answers = simulated(4, count=4000, temperature=0.3)
    truth, chances = split.labels["queue"], answers.probabilities["queue"][:, :-1]
    before, after = (brier_score_loss(truth, softmax(np.log(chances) / t, axis=1)) for t in (1, 0.3))

    card = scored(plan_of({"metric": "brier_gain", "at_least": "5%"}), (split, answers), temperatures={"queue": 0.3})

    assert (card["verdict"], card["criteria"][0]["value"]) == ("PASS", pytest.approx(1 - after / before))
    assert calibrated(card["questions"][0]).startswith("Underconfident")


def test_a_constant_candidate_gets_no_calibration_however_well_it_knows_the_base_rate():
    card = scored(PLAN, tickets([0] * 900 + [1] * 100, [0] * 1000, confidence=[0.9] * 1000))
    assert (card["verdict"], card["criteria"][0]["value"]) == ("INCONCLUSIVE", None)
    assert "no better than always answering" in calibrated(card["questions"][0])


def test_abstentions_are_left_out_and_a_threshold_is_not_applied():
    inputs = tickets([0, 1, 1, 0], [0, 1, 0, NONE], confidence=[0.9, 0.2, 0.6, np.nan])
    split, answers = inputs
    inputs = replace(split, labels={"queue": np.array([0, 1, 2, 0])}), answers
    brier = scored(PLAN, inputs, thresholds={"queue": 0.5})["criteria"][1]
    assert (brier["value"], brier["denominator"]) == (pytest.approx((0.01 + 0.64 + 0.36) / 3), 3)


def test_a_label_without_a_confidence_refuses_a_run_that_judges_calibration():
    with pytest.raises(Invalid) as refusal:
        scored(PLAN, tickets([0, 1], [0, 1], confidence=[0.9, np.nan]))
    assert "no confidence for 1 of its answers" in refusal.value.problems[0].message

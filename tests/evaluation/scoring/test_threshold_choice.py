import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.scoring.thresholds import choose_thresholds
from tests.evaluation.scoring.samples import CARD, NONE, measured, plan_of, tickets
from workspace.errors import Invalid

TUNED = plan_of(threshold="tune", costs={"abstain": 3, "wrong": 6, "rules": [{"truth": "billing", "cost": 20}]})
rows = st.tuples(st.integers(NONE, 1), st.integers(NONE, 1), st.sampled_from([0, 0.2, 0.5, 0.9, 1]))


@given(st.lists(rows, min_size=1, max_size=30))
def test_no_threshold_is_cheaper_on_dev_than_the_tuned_one(dev):
    def cost(threshold):
        return sum(
            3 if answer == NONE or sure < threshold else 0 if answer == truth else 20 if truth == 0 else 6
            for truth, answer, sure in dev
        )

    truth, answer, confidence = zip(*dev, strict=True)
    tuned = choose_thresholds(CARD, TUNED, tickets(truth, answer, confidence=confidence))["queue"]
    assert cost(tuned) == min(map(cost, [0, 0.1, 0.3, 0.7, 0.95, 1]))
    assert 0 <= tuned <= 1


def test_the_tuned_threshold_lies_midway_between_the_answers_that_it_separates():
    dev = tickets([0, 1, 1], [1, 1, NONE], confidence=[0.4, 0.8, np.nan])
    assert choose_thresholds(CARD, TUNED, dev) == {"queue": pytest.approx(0.6)}


def test_of_equal_costs_tuning_takes_the_one_that_answers_most():
    assert choose_thresholds(CARD, TUNED, tickets([1, 1], [1, 0], confidence=[0.3, 0.4])) == {"queue": 0}


def test_a_fixed_or_absent_threshold_needs_no_dev():
    assert choose_thresholds(CARD, plan_of(threshold="80%"), None) == {"queue": 0.8}
    assert choose_thresholds(CARD, plan_of(), None) == {"queue": None}


@pytest.mark.parametrize(
    ("plan", "dev", "message"),
    [
        (plan_of(threshold="tune"), tickets([0], [0], confidence=[1]), "needs costs"),
        (TUNED, None, "needs dev tickets"),
        (TUNED, tickets([], []), "needs dev tickets"),
        (TUNED, tickets([0, 0], [0, 0]), "missing for 2 of 2"),
        (TUNED, tickets([0, 0], [0, 0], confidence=[1, np.nan]), "missing for 1 of 2"),
    ],
)
def test_tuning_refuses_without_what_it_needs(plan, dev, message):
    with pytest.raises(Invalid) as refusal:
        choose_thresholds(CARD, plan, dev)
    assert message in str(refusal.value.as_json())


def test_a_confidence_equal_to_the_threshold_answers():
    inputs = tickets([0, 0, 0], [0, 0, 0], confidence=[0.79, 0.8, 0.81])
    assert measured("coverage", inputs, threshold=0.8).numerator == 2

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.scoring.curves import threshold_curve
from evaluation.scoring.thresholds import choose_thresholds
from tests.evaluation.scoring.samples import BILLING, CARD, COSTS, NONE, measured, plan_of, scored, tickets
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


def test_tuning_stops_at_1_even_when_certain_answers_are_wrong():
    assert choose_thresholds(CARD, TUNED, tickets([0, 0], [1, 1], confidence=[0.5, 1])) == {"queue": 0.75}


def test_the_curve_counts_and_prices_each_threshold_without_the_late_calls():
    dev = tickets([1, 1, 1, 1, 0], [1, 0, 1, NONE, 1], confidence=[0.9, 0.3, 0.6, np.nan, 1], latency=[1, 1, 1, 1, 9])
    plan = plan_of(costs={"abstain": 3, "wrong": 6}, deadline_ms=5)
    curve = threshold_curve(CARD, plan, CARD.questions[0], dev, 0.42)
    points = {each["threshold"]: (each["answered"], each["correct"], each["cost"]) for each in curve["points"]}
    assert [points[at] for at in (0, 0.42, 0.9, 1)] == [(3, 2, 9 / 4), (2, 2, 6 / 4), (1, 1, 9 / 4), (0, 0, 3)]
    assert [each["threshold"] for each in curve["points"] if each["chosen"]] == [0.42]


@pytest.mark.parametrize(("security", "answer"), [(0.01, "billing"), (0.2, None), (0.75, "security")])
def test_the_answer_of_least_expected_cost_may_be_a_person(security, answer):
    # Answering billing costs 120 p, answering security 10 (1 - p), and a person 3.
    split, answers = tickets([BILLING], [BILLING])
    answers = replace(answers, probabilities={"queue": np.array([[1 - security, 0, 0, 0, security, 0]])})
    found = scored(plan_of(threshold="least_cost", costs=COSTS), (split, answers))
    assert [cell["answer"] for cell in found["questions"][0]["confusion"]] == [answer]


def test_answering_by_expected_cost_refuses_without_probabilities():
    with pytest.raises(Invalid, match="missing for 1 of 1"):
        scored(plan_of(threshold="least_cost", costs=COSTS), tickets([0, 0], [0, NONE], confidence=[1, 1]))

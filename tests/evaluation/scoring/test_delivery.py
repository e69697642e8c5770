"""Deadlines, failed calls and violations."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score

from evaluation.hindsight import weakenings
from evaluation.scoring.bursts import is_bursty
from tests.evaluation.scoring.samples import (
    BILLING,
    CARD,
    COSTS,
    HOWTO,
    NONE,
    SECURITY,
    counted,
    few_draws,
    measured,
    numbered_card,
    plan_of,
    scored,
    tickets,
)
from workspace.errors import Invalid


def called(inputs, failed=(), violated=()):
    """As from an endpoint, whose calls for the tickets at these positions failed or broke the label set."""
    split, answers = inputs
    failed, violated = (np.isin(np.arange(len(split.sources)), each) for each in (failed, violated))
    labels = {"queue": np.where(failed | violated, NONE, answers.labels["queue"])}
    return split, replace(answers, labels=labels, failed=failed, violations={"queue": violated})


def test_late_and_failed_tickets_take_the_fallbacks_answer_and_are_counted_apart():
    truth, answer = [BILLING] * 6, [BILLING, HOWTO, NONE, BILLING, BILLING, BILLING]
    inputs = called(tickets(truth, answer, latency=[100, 10, 10, 101, 500, 5]), failed=[5])
    criteria = [{"metric": name, "at_most": 1} for name in ("fallback_share", "accuracy", "coverage", "errors")]
    found = scored(plan_of(*criteria, deadline_ms=100), inputs, fallback={"queue": np.array([BILLING, HOWTO, NONE])})

    counts = [found["slices"][0][name] for name in ("total", "answered", "abstained", "fallback", "wrong")]
    assert counts == [6, 2, 1, 3, 1]
    assert [each["numerator"] for each in found["criteria"]] == [3, 2, 4, 2]
    assert (found["delivery"]["failed"], found["questions"][0]["fallback_wrong"]) == (1, 1)


def test_the_reference_cost_as_delivered():
    # 977 tickets cost 0.71 on average, and the 23 that fall back to a person cost 3.37.
    costs = {"call": 0.1, "abstain": 3.27, "wrong": 0.61 * 977 / 100}
    inputs = counted({(BILLING, BILLING): 877, (BILLING, HOWTO): 100, (HOWTO, HOWTO): 23}, latency=[1] * 977 + [9] * 23)
    cost = scored(plan_of(costs=costs, deadline_ms=5), inputs)["questions"][0]["cost"]
    assert (cost["own"], cost["of_fallback"], cost["value"]) == pytest.approx((0.71, 3.37, 0.77), abs=0.002)


def test_a_violation_is_a_wrong_answer_at_the_dearest_price_even_out_of_scope():
    inputs = called(
        tickets([SECURITY, NONE, BILLING], [0, 0, BILLING], confidence=[np.nan, np.nan, 1]), violated=[0, 1]
    )
    criteria = [{"metric": name, "at_most": 0} for name in ("violations", "abstention_rate", "accuracy", "cost")]
    criteria.append({"metric": "routed_recall", "label": "security", "at_least": 0})
    found = scored(plan_of(*criteria, costs=COSTS), inputs, thresholds={"queue": 0.5})
    assert [each["value"] for each in found["criteria"]] == pytest.approx([2, 0, 1 / 3, 0.1 + (120 + 10) / 3, 0])


@pytest.mark.parametrize("labels", [3, 40])
def test_violations_are_misses_in_the_mean_f1_and_no_labels_false_alarms(labels):
    truth, noise = np.random.default_rng(2).integers(0, labels, (2, 3000))
    answer = np.where(np.arange(3000) % 3, truth, noise)
    with few_draws():
        found = measured("macro_f1", called(tickets(truth, answer), violated=range(600)), numbered_card(labels))
    answer[:600] = -5
    expected = f1_score(truth, answer, labels=range(labels), average="macro")
    assert found.value == pytest.approx(expected)
    assert expected - 0.05 < found.low < expected - 0.005 < expected + 0.005 < found.high < expected + 0.05


@pytest.mark.parametrize(("failures", "verdict"), [(2, "PASS"), (20, "INCONCLUSIVE"), (60, "FAIL")])
def test_calls_that_fail_quickly_do_not_flatter_the_latency(failures, verdict):
    inputs = called(counted({(0, 0): 400}, latency=[1] * failures + [90] * (400 - failures)), failed=range(failures))
    assert scored(plan_of({"metric": "latency_p95", "at_most": 100}, deadline_ms=100), inputs)["verdict"] == verdict


def test_calls_that_ran_out_of_time_leave_a_percentile_without_an_upper_bound():
    inputs = called(counted({(0, 0): 400}, latency=[1000] * 60 + [90] * 340), failed=range(60))
    found = scored(plan_of({"metric": "latency_p95", "at_most": 5000}), inputs)
    assert (found["verdict"], found["criteria"][0]["high"]) == ("INCONCLUSIVE", None)
    assert "60 calls failed or ran out of time" in found["reason"]


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (plan_of(deadline_ms=5), "has a deadline"),
        (plan_of({"metric": "fallback_share", "at_most": 1}), "nothing in a file"),
    ],
)
def test_a_run_that_could_not_see_a_missed_deadline_is_refused(plan, message):
    with pytest.raises(Invalid) as refusal:
        scored(plan, tickets([0], [0]))
    assert message in str(refusal.value.as_json())


def test_bursts_are_reported_and_independent_latencies_seldom_are():
    samples = np.random.default_rng(3).lognormal(5, 0.8, (300, 400))
    assert sum(is_bursty(sample, sample > 800) for sample in samples) <= 3
    samples[0, 100:120] *= 20
    assert "bursts" in scored(plan_of(), counted({(0, 0): 400}, latency=samples[0]))["bursts"]


def test_a_streak_of_jitter_is_no_burst():
    latency = np.random.default_rng(3).normal(50, 0.5, 400)
    latency[100:150] += 4

    assert not is_bursty(latency, np.zeros(400, dtype=bool))


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"deadline_ms": 2000}, ["The deadline of 1,500 ms was extended to 2,000 ms."]),
        ({"deadline_ms": None}, ["The deadline of 1,500 ms was removed."]),
        ({"deadline_ms": 1000}, []),
        ({"fallback": "Most common label", "threshold": "least_cost", "baselines": [{"kind": "trained"}]}, []),
    ],
)
def test_only_a_longer_deadline_is_hindsight(change, expected):
    earlier = {"deadline_ms": 1500, "costs": COSTS}
    assert weakenings(plan_of(**earlier), plan_of(**earlier | change), CARD) == expected

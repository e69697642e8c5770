"""Paired changes, against scikit-learn and the formula of a paired difference."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from evaluation.scoring.inputs import Incumbent
from evaluation.scoring.scorer import Scorer
from tests.evaluation.scoring.samples import CARD, COSTS, few_draws, plan_of, scored, tickets
from workspace.errors import Invalid

ABSTAINED = 5
LABELS = st.integers(0, 4)


def change(metric, truth, own, other, **qualifiers):
    plan = plan_of({"metric": metric, "change": True, "at_least": 0, **qualifiers}, costs=COSTS)
    incumbent = Incumbent({"queue": np.array(other) % 6})
    scorer = Scorer(CARD, plan, *tickets(truth, own), thresholds={}, tail=0.025, seed=1, incumbent=incumbent)
    return scorer.measure(plan.criteria[0].quantity(CARD))


@given(st.lists(st.tuples(LABELS, st.integers(-1, 4), st.integers(-1, 4)), min_size=1, max_size=40))
def test_a_change_is_the_difference_of_scikit_learns_figures_and_lies_in_its_interval(rows):
    truth, own, other = zip(*rows, strict=True)
    seen, first = sorted(set(truth)), CARD.questions[0].label_keys[truth[0]]
    figures = {
        ("accuracy", ""): lambda answers: metrics.accuracy_score(truth, answers),
        ("macro_f1", ""): lambda answers: metrics.f1_score(truth, answers, labels=seen, average="macro"),
        ("weighted_f1", ""): lambda answers: metrics.f1_score(truth, answers, labels=seen, average="weighted"),
        ("f1", first): lambda answers: metrics.f1_score(truth, answers, labels=truth[:1], average="macro"),
        ("recall", first): lambda answers: metrics.recall_score(truth, answers, labels=truth[:1], average="macro"),
    }
    with few_draws():
        for (metric, label), figure in figures.items():
            after, before = figure(own), figure(other)
            found = change(metric, truth, own, other, label=label)
            assert found.value == pytest.approx(after - before)
            assert -1 <= found.low <= found.value <= found.high <= 1
            share = change(metric, truth, own, other, label=label, relative=True).value
            assert share == (pytest.approx(after / before - 1) if before else None)


def test_the_interval_of_a_change_in_accuracy_rests_on_the_tickets_that_differ():
    counts = {(0, 0): 2712, (0, 1): 77, (1, 0): 61, (1, 1): 230}
    own, other = np.repeat(list(counts), list(counts.values()), axis=0).T
    rng = np.random.default_rng(7)
    fixed, broken, same, imagined = (rng.standard_gamma(count, 400_000) for count in (77, 61, 2942, 1))
    total = fixed + broken + same + imagined
    low, high = (
        np.quantile((fixed - broken - imagined) / total, 0.025),
        np.quantile((fixed - broken + imagined) / total, 0.975),
    )

    found = change("accuracy", [0] * 3080, own, other)

    assert (found.low, found.high) == pytest.approx((low, high), abs=1e-4)
    assert (found.numerator, found.denominator) == (138, 3080)


def test_two_equal_models_on_few_tickets_do_not_show_that_one_is_no_worse():
    # An unseen break is possible up to 1 - 0.025^(1/100) = 3.6% of tickets.
    assert change("accuracy", [0] * 100, [0] * 100, [0] * 100).low == pytest.approx(-0.0362, abs=0.001)


def test_a_change_in_cost_is_at_the_plans_prices():
    found = change("cost", [4, 0], [0, 0], [4, -1])
    assert found.value == pytest.approx((120 - 3) / 2)


def test_a_change_is_worded_with_its_sign_and_the_scorecard_counts_fixed_and_broken_tickets():
    criteria = [
        {"metric": "accuracy", "change": "true", "at_least": "−1%"},
        {"metric": "macro_f1", "change": True, "relative": "yes", "at_least": -0.1},
    ]
    plan, truth = plan_of(*criteria), [0, 1] * 50
    own, other = [1 - label for label in truth[:30]] + truth[30:], [*truth[:98], ABSTAINED, ABSTAINED]

    card = scored(plan, tickets(truth, own), incumbent=Incumbent({"queue": np.array(other)}))

    assert [each.target for each in plan.criteria] == ["at least −1 point", "at least −10%"]
    assert card["reason"].endswith("change in accuracy is −28.0 points, and the plan requires at least −1 point.")
    assert {name: card["questions"][0]["comparison"][name] for name in ("fixed", "broken", "differ")} == {
        "fixed": 2,
        "broken": 30,
        "differ": 32,
    }


@pytest.mark.parametrize(
    ("criterion", "message"),
    [
        ({"metric": "accuracy", "at_least": -0.01}, "cannot be negative"),
        ({"metric": "accuracy", "relative": True, "at_least": 0.1}, "needs “change: true”"),
        ({"metric": "accuracy", "change": True, "at_least": -5}, "Write -0.05 or -5%"),
        ({"metric": "latency_p95", "change": True, "at_most": 5}, "cannot be compared"),
        ({"metric": "ece", "change": True, "relative": True, "at_most": 0.1}, "may be close to 0"),
    ],
)
def test_a_change_that_means_nothing_is_refused(criterion, message):
    with pytest.raises(Invalid) as refusal:
        plan_of(criterion)
    assert message in refusal.value.problems[0].message

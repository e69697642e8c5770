import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from tests.evaluation.scoring.samples import (
    ACCESS,
    BILLING,
    COSTS,
    HOWTO,
    NONE,
    SECURITY,
    counted,
    few_draws,
    measured,
    numbered_card,
    tickets,
)

KEYWORD_RULES = [[354, 2, 7, 115, 3], [5, 364, 9, 113, 4], [1, 0, 94, 46, 0], [9, 7, 6, 657, 13], [0, 0, 0, 47, 144]]
pairs = st.lists(st.tuples(st.integers(NONE, 3), st.integers(NONE, 3)), min_size=1, max_size=60)


@given(pairs)
@few_draws()
def test_metrics_agree_with_scikit_learn(rows):
    truth, answer = map(list, zip(*rows, strict=True))
    inputs, card = tickets(truth, answer), numbered_card(4)
    expected = {
        "accuracy": metrics.accuracy_score(truth, answer),
        "macro_f1": metrics.f1_score(truth, answer, labels=sorted(set(truth)), average="macro"),
        "weighted_f1": metrics.f1_score(truth, answer, average="weighted"),
    }
    for name, value in expected.items():
        found = measured(name, inputs, card)
        assert found.value == pytest.approx(value)
        assert -1e-9 <= found.low <= found.value <= found.high <= 1 + 1e-9
    by_label = metrics.precision_recall_fscore_support(truth, answer, labels=[0, NONE], zero_division=np.nan)
    for name, values in zip(("precision", "recall", "f1"), by_label, strict=False):
        for label, value in zip(("0", "out of scope"), values, strict=True):
            found = measured(name, inputs, card, label=label)
            assert found.value == (None if np.isnan(value) else pytest.approx(value))


@pytest.mark.parametrize(
    ("metric", "qualifiers", "counts"),
    [
        ("coverage", {}, (69, 127)),
        ("abstention_rate", {}, (58, 127)),
        ("answered_accuracy", {}, (64, 69)),
        ("accuracy", {}, (96, 127)),
        ("in_scope_accuracy", {}, (64, 91)),
        ("out_of_scope_recall", {}, (32, 36)),
        ("recall", {"label": "billing"}, (64, 91)),
        ("routed_recall", {"label": "billing"}, (90, 91)),
        ("routed_recall", {"label": "out_of_scope"}, (32, 36)),
        ("precision", {"label": "billing"}, (64, 68)),
        ("errors", {}, (5, 127)),
        ("errors", {"truth": "billing"}, (1, 91)),
        ("errors", {"answer": "billing"}, (4, 127)),
        ("errors", {"truth": "out_of_scope", "answer": "access"}, (0, 36)),
    ],
)
def test_abstaining_is_right_only_out_of_scope_and_is_never_wrong(metric, qualifiers, counts):
    cells = {(BILLING, BILLING): 64, (BILLING, ACCESS): 1, (BILLING, NONE): 26, (NONE, NONE): 32}
    found = measured(metric, counted(cells | {(NONE, BILLING): 4}), **qualifiers)
    assert (found.numerator, found.denominator) == counts


@few_draws()
def test_keyword_rules_give_the_reference_figures():
    inputs = counted(dict(np.ndenumerate(KEYWORD_RULES)))
    overall = [measured(name, inputs).value for name in ("accuracy", "macro_f1", "weighted_f1")]
    security = [measured(name, inputs, label="security").value for name in ("precision", "recall")]
    assert overall == pytest.approx([0.8065, 0.8003, 0.8092], abs=5e-5)
    assert security == pytest.approx([0.878, 0.754], abs=5e-4)
    assert measured("cost", inputs, costs=COSTS | {"call": 0}).value == pytest.approx(5.193, abs=5e-4)
    always_howto = counted({(truth, HOWTO): sum(row) for truth, row in enumerate(KEYWORD_RULES)})
    assert measured("accuracy", always_howto).value == pytest.approx(0.346, abs=5e-4)


def test_one_missed_security_ticket_in_800_gives_the_reference_cost():
    cells = {(BILLING, BILLING): 681, (BILLING, NONE): 113, (BILLING, ACCESS): 5, (SECURITY, ACCESS): 1}
    found = measured("cost", counted(cells), costs=COSTS)
    assert found.value == pytest.approx(0.711, abs=5e-4)
    assert (found.low, found.high) == pytest.approx((0.53, 1.40), abs=0.01)


def test_100_flawless_tickets_still_allow_for_the_dearest_mistake():
    found = measured("cost", counted({(BILLING, BILLING): 100}), costs=COSTS)
    assert (found.value, found.low) == pytest.approx((0.1, 0.1))
    assert found.high == pytest.approx(0.1 + 120 * (1 - 0.025**0.01), abs=0.08)

"""Baselines under a plan's criteria."""

import numpy as np
import pytest

from evaluation.baselines.base import Dev, Tickets
from evaluation.scoring.ladder import enough, score_baseline
from tests.evaluation.scoring.samples import CARD, COSTS, few_draws, plan_of, tickets

LABELS = CARD.questions[0].label_keys
# Rows are gold labels, and columns are what some keyword rules answered.
MATRIX = np.array([[354, 2, 7, 115, 3], [5, 364, 9, 113, 4], [1, 0, 94, 46, 0], [9, 7, 6, 657, 13], [0, 0, 0, 47, 144]])
TRUTH, MENTIONED = np.divmod(np.repeat(np.arange(25), MATRIX.ravel()), 5)
RULES = {"kind": "rules", "rules": [{"label": label, "keywords": label} for label in LABELS]}


def ladder(*criteria, caveats=()):
    plan = plan_of(*criteria, costs=COSTS, baselines=[RULES], threshold=0.9, deadline_ms=100)
    split, _ = tickets(TRUTH, TRUTH)
    written = Tickets(len(TRUTH), [f"About {LABELS[code]}." for code in MENTIONED])
    dev = Dev(written, split.labels)
    with few_draws():
        return [
            score_baseline(
                CARD, plan, split, rung, rung.answers(CARD, written, dev), attempt=1, caveats=caveats, seed=1
            )
            for rung in plan.ladder
        ]


def test_the_ladder_gives_the_reference_figures_and_pays_for_no_call():
    means = [{"metric": name, "at_least": 0} for name in ("accuracy", "macro_f1", "weighted_f1", "cost")]
    security = [{"metric": name, "label": "security", "at_least": 0} for name in ("precision", "recall")]
    manual, howto, rules = ([found["value"] for found in row["criteria"]] for row in ladder(*means, *security))
    assert rules[:3] == pytest.approx([0.8065, 0.8003, 0.8092], abs=5e-5)
    assert rules[3:] == pytest.approx([5.193, 0.878, 0.754], abs=5e-4)
    assert (howto[0], manual[3]) == pytest.approx((0.346, 3))


def test_a_baseline_that_passes_is_enough_and_is_not_judged_on_calls():
    rows = ladder({"metric": "accuracy", "at_least": 0.7}, {"metric": "latency_p95", "at_most": 1})
    assert [row["verdict"] for row in rows] == ["FAIL", "FAIL", "PASS"]
    assert enough(rows, on_dev=False) == (
        "A baseline is enough: “Keyword rules” meets the criteria, leaving aside those about calls or confidence."
    )
    assert "may be enough" in enough(rows, on_dev=True)


def test_a_caveat_withholds_a_baselines_pass():
    rows = ladder({"metric": "accuracy", "at_least": 0.7}, caveats=["The labels came from a model."])
    assert (rows[2]["verdict"], enough(rows, on_dev=False)) == ("INCONCLUSIVE", None)


def test_no_baseline_passes_a_plan_that_is_only_about_calls():
    rows = ladder({"metric": "fallback_share", "at_most": 0.1}, {"metric": "violations", "at_most": 0})
    assert {row["verdict"] for row in rows} == {"INCONCLUSIVE"}

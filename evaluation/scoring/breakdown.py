"""The part of a scorecard that describes one question, whatever the criteria ask."""

from dataclasses import asdict
from typing import Any

import numpy as np

from evaluation.costs import Costs
from evaluation.scoring.calibration import reliability
from evaluation.scoring.comparison import comparison
from evaluation.scoring.cost import cost_by_truth, paid
from evaluation.scoring.measurement import Quantity
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.outcomes import VIOLATION, WRONG
from evaluation.scoring.sanity import sanity
from evaluation.scoring.scorer import Scorer
from labeling.card import OUT_OF_SCOPE, Question

HEADLINE = ("coverage", "answered_accuracy", "accuracy", "macro_f1", "weighted_f1")
WITH_OUT_OF_SCOPE = ("in_scope_accuracy", "out_of_scope_recall")
BY_LABEL = ("precision", "recall", "f1")


def breakdown(scorer: Scorer, question: Question, threshold: float | None, costs: Costs | None) -> dict[str, Any]:
    if scorer.is_comparison:
        return _of_a_comparison(scorer, question.key, threshold)
    outcomes = scorer.outcomes[question.key]
    keys = list(outcomes.classes)
    answers = [*question.label_keys, None, VIOLATION]
    cells = outcomes.cells

    def measured(metric: str, label: str = "") -> dict[str, Any]:
        return asdict(scorer.to_show(Quantity(metric, question.key, label=label)))

    def described(key: str) -> dict[str, Any]:
        support = int(outcomes.support[outcomes.classes[key]])
        return {"label": key, "title": question.titles[key], "support": support}

    cost = None
    if costs:
        shares = sorted(zip(keys, cost_by_truth(outcomes).tolist(), strict=True), key=lambda pair: -pair[1])
        sources = [described(key) | {"per_ticket": share} for key, share in shares if share]
        parts = {"own": outcomes.among(~outcomes.fell_back), "of_fallback": outcomes.among(outcomes.fell_back)}
        means = {name: part.mean(paid(part)) if part.total else None for name, part in parts.items()}
        cost = measured("cost") | means | {"unit": costs.unit, "sources": sources}
    confusion = [
        {"truth": keys[truth], "answer": answers[answer], "count": count}
        for truth, answer, count in zip(cells.truth.tolist(), cells.answer.tolist(), cells.count.tolist(), strict=True)
    ]
    if (weights := outcomes.weights) is not None:
        masses = np.bincount(outcomes.truth * len(answers) + outcomes.answer, weights / weights.sum())
        confusion = [cell | {"share": mass} for cell, mass in zip(confusion, masses[masses > 0].tolist(), strict=True)]
    return {
        "key": question.key,
        "threshold": threshold,
        "violations": int(outcomes.violated.sum()),
        "fallback_wrong": int((outcomes.fell_back & (outcomes.kinds == WRONG)).sum()),
        "metrics": [
            {"metric": name, "title": METRICS[name].title, "unit": METRICS[name].unit, **measured(name)}
            for name in HEADLINE + WITH_OUT_OF_SCOPE * outcomes.split_has_out_of_scope
        ],
        "labels": [
            described(key) | {name: measured(name, key) for name in BY_LABEL}
            for key in keys
            if key != OUT_OF_SCOPE or outcomes.split_has_out_of_scope
        ],
        "confusion": confusion,
        "cost": cost,
        "sanity": sanity(outcomes),
        "calibration": reliability(outcomes.confidences, scorer.temperatures.get(question.key)),
        "comparison": comparison(scorer, question.key),
    }


def _of_a_comparison(scorer: Scorer, question: str, threshold: float | None) -> dict[str, Any]:
    """Any figure of the candidate alone would describe the tickets on which the two differ, and mislead."""
    assert scorer.weighting
    compared = comparison(scorer, question) if question == scorer.weighting.basis["question"] else None
    nothing: dict[str, Any] = {"metrics": [], "labels": [], "confusion": [], "violations": 0, "fallback_wrong": 0}
    nothing |= dict.fromkeys(("cost", "sanity", "calibration"))
    return nothing | {"key": question, "threshold": threshold, "comparison": compared}

"""The score without the tickets whose text the candidate was trained on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evaluation.scoring.measurement import Quantity
from evaluation.scoring.metrics import HEADLINE, METRICS
from evaluation.scoring.scorer import Scorer
from evaluation.scoring.slices import SEEN, TRAINING_TEXT
from evaluation.scoring.verdicts import Finding, Verdict
from workspace.text import counted


def without_leaks(scorer: Scorer, findings: Sequence[Finding]) -> dict[str, Any] | None:
    """{tickets, leaked, criteria, metrics: [{question, metric, title, with, without}]}, or None if none leaked.

    "criteria" is as the scorecard's, on the tickets that are left.
    """
    leaked = next(iter(scorer.columns.values()))[TRAINING_TEXT].has(SEEN)
    if not leaked.any():
        return None
    clean = scorer.only(~leaked)

    def again(finding: Finding) -> Finding:
        """A thread with gaps says nothing about stability."""
        quantity = finding.quantity
        stays = quantity.slice == f"{TRAINING_TEXT}={SEEN}" or METRICS[quantity.metric].needs == "order"
        return finding if stays else replace(finding, measured=clean.measure(quantity))

    return {
        "tickets": int((~leaked).sum()),
        "leaked": int(leaked.sum()),
        "criteria": [again(finding).as_json() for finding in findings],
        "metrics": [
            {"question": question, "metric": name, "title": METRICS[name].title}
            | {"with": scorer.value(Quantity(name, question)), "without": clean.value(Quantity(name, question))}
            for question in scorer.outcomes
            for name in HEADLINE
            if not scorer.is_comparison
        ],
    }


def leak_caveats(findings: Sequence[Finding], leakage: dict[str, Any] | None) -> list[str]:
    pairs = zip(findings, leakage["criteria"], strict=True) if leakage else ()
    if not leakage or not any(own.verdict is Verdict.PASS and clean["verdict"] != Verdict.PASS for own, clean in pairs):
        return []
    leaked = counted(leakage["leaked"], "ticket")
    return [f"A criterion is met only with the help of {leaked} whose text is in the training file, or nearly so."]

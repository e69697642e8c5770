"""The part of a scorecard that sets one question's answers beside the incumbent's."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from evaluation.scoring.measurement import Quantity
from evaluation.scoring.metrics import HEADLINE, METRICS
from evaluation.scoring.outcomes import Bools, Outcomes
from evaluation.scoring.scorer import Scorer

# How each kind of ticket is named, and which tickets are of it by the candidate's outcomes and the incumbent's.
CHANGES: dict[str, tuple[str, Callable[[Outcomes, Outcomes], Bools]]] = {
    "fixed": ("Fixed", lambda own, other: own.accurate & ~other.accurate),
    "broken": ("Newly broken", lambda own, other: other.accurate & ~own.accurate),
    "differ": ("Answers differ", lambda own, other: own.answer != other.answer),
}


def comparison(scorer: Scorer, question: str) -> dict[str, Any] | None:
    """{tickets, differ, fixed, broken, metrics: [{metric, title, unit, candidate, incumbent, change, MEASURED}]}.

    A ticket is fixed if only the candidate is accurate on it. What is measured is the change.
    """
    if not scorer.of_incumbent:
        return None
    own, other = scorer.outcomes[question], scorer.of_incumbent[question]
    names = ("accuracy",) if scorer.is_comparison else (*HEADLINE, *(["cost"] if own.prices is not None else []))
    return {
        "tickets": own.total,
        **{name: int(chosen(own, other).sum()) for name, (_, chosen) in CHANGES.items()},
        "metrics": [
            {
                "metric": name,
                "title": METRICS[name].title,
                "unit": METRICS[name].unit,
                "candidate": scorer.value(Quantity(name, question)),
                "incumbent": scorer.value(Quantity(name, question), of_incumbent=True),
                "change": True,
                **asdict(scorer.to_show(Quantity(name, question, change=True))),
            }
            for name in names
        ],
    }

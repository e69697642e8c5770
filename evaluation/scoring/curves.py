"""What each threshold would do on dev. Test tickets never come here, so a curve cannot be tuned on."""

from typing import Any

import numpy as np

from evaluation.plan import Plan
from evaluation.scoring.delivery import fell_back
from evaluation.scoring.inputs import NO_LABEL, Answers, Split
from evaluation.scoring.outcomes import with_violations
from labeling.card import Card, Question

_STEPS = 20


def threshold_curve(
    card: Card, plan: Plan, question: Question, dev: tuple[Split, Answers], chosen: float | None
) -> dict[str, Any] | None:
    """{tickets, points: [{threshold, chosen, answered, correct, cost}]}, over the calls that were in time.

    None unless every answer has a confidence. "cost" is null without costs.
    """
    split, answers = dev
    key, timely = question.key, ~fell_back(answers, plan)
    if key not in answers.confidence:
        return None
    truth, answer, confidence = split.labels[key][timely], answers.labels[key][timely], answers.confidence[key][timely]
    violated = answers.violations.get(key, np.zeros_like(timely))[timely]
    given = answer != NO_LABEL
    if not given.any() or np.isnan(confidence[given]).any():
        return None

    # Even steps draw the cost, and quantiles draw the coverage when confidences crowd together.
    steps = np.arange(_STEPS + 1) / _STEPS
    thresholds = {*steps.tolist(), *np.quantile(confidence[given], steps).round(3).tolist(), chosen or 0.0}
    costs, classes = plan.for_question(question).costs, len(question.titles)
    prices = with_violations(costs.prices(card, question)) if costs else None
    points = []
    for threshold in sorted(thresholds):
        stands = given & (confidence >= threshold)
        delivered = np.select([violated, stands], [classes, answer], classes - 1)
        points.append(
            {
                "threshold": threshold,
                "chosen": threshold == chosen,
                "answered": int((stands | violated).sum()),
                "correct": int((stands & (answer == truth)).sum()),
                "cost": None if prices is None else float(prices[truth, delivered].mean()),
            }
        )
    return {"tickets": len(truth), "points": points}

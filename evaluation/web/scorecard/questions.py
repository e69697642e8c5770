"""One question's section of the page."""

from evaluation.models import Run
from evaluation.plan import LEAST_COST
from evaluation.queries.disclosure import Json
from evaluation.scoring.breakdown import BY_LABEL
from evaluation.scoring.measurement import Quantity
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.wording import cutoff
from evaluation.web.scorecard.confusion import filled_cells, matrix
from evaluation.web.scorecard.costs import cost_account
from evaluation.web.scorecard.curves import curves
from evaluation.web.scorecard.evidence import question_evidence
from evaluation.web.scorecard.figures import figure
from evaluation.web.scorecard.slices import bar, sorted_slices

_SLICES_SHOWN = 15


def question_section(run: Run, scorecard: Json, found: Json, order: str) -> Json:
    card = run.gold_set.card.card
    question = card.question(found["key"])
    whole, slices = sorted_slices(scorecard, question, order)
    cells, costs = filled_cells(question, found), run.plan.plan.for_question(question).costs
    lowest_f1_first = sorted(found["labels"], key=lambda row: (row["f1"]["value"] is None, row["f1"]["value"]))
    return question_evidence(scorecard, found) | {
        "key": question.key,
        "prompt": question.prompt,
        "threshold": found["threshold"] and cutoff(found["threshold"]),
        "is_tuned": run.plan.plan.for_question(question).threshold == "tune",
        "by_least_cost": run.plan.plan.for_question(question).threshold == LEAST_COST,
        "curves": found["curve"] and curves(found["curve"]),
        "withheld": found.get("withheld"),
        "whole": whole,
        "bars": [bar(scorecard, row, question) for row in slices[:_SLICES_SHOWN]],
        "slices": len(slices),
        "metrics": [figure(Quantity(each["metric"], question.key), each) for each in found["metrics"]],
        "agreement": run.gold_set.facts["agreement"]["alpha"].get(question.key),
        "cost": costs and cost_account(card, question, costs, found["cost"], cells),
        "label_metrics": [METRICS[name] for name in BY_LABEL],
        "labels": [
            (row["title"], [figure(Quantity(name, question.key, label=row["label"]), row[name]) for name in BY_LABEL])
            for row in lowest_f1_first
        ],
        "matrix": matrix(found, cells),
    }

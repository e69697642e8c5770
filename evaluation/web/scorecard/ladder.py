"""The baselines, beside the candidate."""

from evaluation.queries.disclosure import Json
from evaluation.scoring.slices import rate
from evaluation.scoring.wording import rounded, written_ends


def ladder(scorecard: Json) -> Json:
    """One row for the candidate and one for each baseline, and a column for each under every criterion."""
    candidate = {"is_candidate": True, "verdict": scorecard["verdict"], "criteria": scorecard["criteria"]}
    rows = [candidate | {"questions": list(map(_as_delivered, scorecard["questions"]))}, *scorecard["baselines"]]
    scored = [row for row in rows if row["verdict"]]
    by_criterion = zip(*(row["criteria"] for row in scored), strict=True)
    return {
        "rows": [row | {"questions": list(map(_figures, row["questions"]))} for row in rows],
        "priced": any(question["cost"] for question in scorecard["questions"]),
        "scored": scored,
        "criteria": [(found[0]["title"], list(map(_cell, found))) for found in by_criterion],
    }


def _as_delivered(question: Json) -> Json:
    metrics = {each["metric"]: each for each in question["metrics"]}
    coverage = metrics["coverage"]
    if coverage["value"] is None:
        return {"key": question["key"], "withheld": True}
    return {
        "key": question["key"],
        "total": coverage["denominator"],
        "answered": coverage["numerator"],
        "correct": metrics["answered_accuracy"]["numerator"],
        "weighted": {
            "total": 1,
            "answered": coverage["value"],
            "correct": coverage["value"] * (metrics["answered_accuracy"]["value"] or 0),
        },
        "cost": question["cost"] and question["cost"]["value"],
    }


def _figures(counts: Json) -> Json:
    if counts.get("withheld"):
        return counts
    has_accuracy = counts["answered"] and counts["correct"] is not None
    return counts | {
        "coverage": rate(counts, "answered"),
        "accuracy": rate(counts, "correct") / rate(counts, "answered") if has_accuracy else None,
        "cost": None if counts["cost"] is None else rounded(counts["cost"], "cost"),
    }


def _cell(found: Json | None) -> Json | None:
    return found and written_ends(found, found["metric"]) | {"verdict": found["verdict"]}

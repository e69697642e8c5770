"""The top of the page: the verdict's sentence and the criteria."""

from evaluation.models import Run
from evaluation.queries.disclosure import Json
from evaluation.queries.runs import criterion_quantities
from evaluation.scoring.slices import rate
from evaluation.scoring.wording import required
from evaluation.web.scorecard.figures import drawing, figure


def sentence(scorecard: Json) -> Json:
    headline, colon, detail = scorecard["reason"].partition(":")
    # Where every criterion is met the rest of the sentence is the caveats, which the page lists anyway.
    all_met = all(each["verdict"] == "PASS" for each in scorecard["criteria"])
    unsaid = [each for each in scorecard.get("blockers", ()) if all_met or each[1:-1] not in detail]
    return {"headline": headline + colon, "detail": "" if all_met else detail, "blockers": unsaid}


def criteria_rows(run: Run, scorecard: Json) -> list[Json]:
    units = {each["key"]: each["cost"]["unit"] for each in scorecard["questions"] if each["cost"]}
    coverage = {
        (row["question"], row["slice"]): rate(row, "answered", "fallback_answered") for row in scorecard["slices"]
    }
    return [
        figure(quantity, found)
        | {
            "title": found["title"],
            "coverage": coverage.get((found["question"], found["slice"])),
            "verdict": found["verdict"],
            "is_change": quantity.change,
            "is_blocker": found["unit"] == "count",
            "unit": units[found["question"]] if found["unit"] == "cost" and not quantity.relative else "",
            "target": required(found),
            "drawing": drawing(found),
        }
        for found, quantity in zip(scorecard["criteria"], criterion_quantities(run), strict=True)
    ]

"""The confusion matrix: a grid while it fits the page, and otherwise each row's filled cells."""

import math
from collections import defaultdict

from evaluation.queries.disclosure import Json
from evaluation.queries.run_tickets import Selection
from evaluation.scoring.outcomes import VIOLATION
from evaluation.web.scorecard.counts import Count
from labeling.card import OUT_OF_SCOPE, Question

_MOST_COLUMNS = 12
_HEAT_LEVELS = 4


def filled_cells(question: Question, found: Json) -> list[Json]:
    """Most tickets first. Abstaining is the answer `out_of_scope`, as it is in scoring."""
    cells = []
    for cell in sorted(found["confusion"], key=lambda cell: -cell["count"]):
        truth, answer = cell["truth"], cell["answer"] or OUT_OF_SCOPE
        cells.append(
            {
                "truth": truth,
                "answer": answer,
                "truth_title": question.titles[truth],
                "answer_title": question.titles.get(answer, answer),
                "kind": "abstained" if answer == OUT_OF_SCOPE else "correct" if answer == truth else "wrong",
                "share": cell.get("share"),
                "count": Count(cell["count"], Selection(question.key, truth=truth, answer=answer)),
            }
        )
    return cells


def matrix(found: Json, cells: list[Json]) -> Json:
    by_truth: dict[str, dict[str, Json]] = defaultdict(dict)
    most = max((cell["count"].tickets for cell in cells if cell["kind"] == "wrong"), default=1)
    for cell in cells:
        heat = math.ceil(_HEAT_LEVELS * cell["count"].tickets / most) if cell["kind"] == "wrong" else cell["kind"]
        by_truth[cell["truth"]][cell["answer"]] = cell | {"heat": heat}
    columns = [label for label in found["labels"] if label["label"] != OUT_OF_SCOPE]
    rows = [(label, by_truth[label["label"]]) for label in found["labels"] if label["support"]]
    if len(columns) > _MOST_COLUMNS:
        return {"listed": sorted((_listed(*row) for row in rows), key=lambda row: -row["mistakes"])}
    if any(cell["answer"] == VIOLATION for cell in cells):
        columns.append({"label": VIOLATION, "title": "Violation"})
    answers = [*(label["label"] for label in columns), OUT_OF_SCOPE]
    grid = [{"title": label["title"], "cells": [filled.get(key) for key in answers]} for label, filled in rows]
    return {"columns": columns, "grid": grid}


def _listed(label: Json, filled: dict[str, Json]) -> Json:
    wrong = [cell for cell in filled.values() if cell["kind"] == "wrong"]
    others = {cell["kind"]: cell["count"] for cell in filled.values() if cell["kind"] != "wrong"}
    return {"title": label["title"], "wrong": wrong, "mistakes": sum(c["count"].tickets for c in wrong), **others}

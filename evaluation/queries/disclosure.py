"""What each role may learn from a run.

Whoever made the predictions knows each ticket's answer and columns, so the counts of a handful of test
tickets would tell them those tickets' labels.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from evaluation.models import Run
from evaluation.queries.runs import criterion_quantities
from evaluation.scoring.measurement import ALL
from evaluation.scoring.slices import GOLD_LABEL, parts
from labeling.goldset.digest import DEV
from workspace.access import LEADS, SUBMITTERS
from workspace.models import Role

FEWEST_TICKETS = 10

Json = dict[str, Any]
Sizes = tuple[int, int]

_NO_FIGURES = dict.fromkeys(("value", "low", "high", "numerator", "denominator")) | {
    "reason": "The figures are withheld, because so few test tickets would give their labels away."
}


def ticket_readers(run: Run) -> tuple[Role, ...]:
    """The roles that may open the tickets behind a count."""
    return SUBMITTERS if run.split == DEV else LEADS


def disclosed(run: Run, role: Role) -> Json:
    """The scorecard as this role may read it. A question that lost slices says how many in "withheld"."""
    scorecard: Json = run.scorecard
    if role == Role.LEAD or run.split == DEV:
        return scorecard
    rows: dict[str, list[Json]] = defaultdict(list)
    for row in scorecard["slices"]:
        rows[row["question"]].append(row)
    hidden = {each["key"]: _hidden_slices(each, rows[each["key"]]) for each in scorecard["questions"]}

    criteria, quotable = [], True
    for found, quantity in zip(scorecard["criteria"], criterion_quantities(run), strict=True):
        touched = {quantity.slice, *map(_slice_of, (quantity.label, quantity.truth, quantity.answer))}
        secret = _is_small(found["denominator"]) or touched & hidden.get(quantity.question or "", set())
        criteria.append(found | _NO_FIGURES if secret else found)
        quotable &= not secret or found["verdict"] == "PASS"
    return scorecard | {
        "reason": scorecard["reason"] if quotable else scorecard["reason"].partition(":")[0] + ".",
        "criteria": criteria,
        "slices": [row for row in scorecard["slices"] if row["slice"] not in hidden[row["question"]]],
        "questions": [_without(each, hidden[each["key"]]) for each in scorecard["questions"]],
    }


def _slice_of(label: str | None) -> str:
    return f"{GOLD_LABEL}={label}"


def _is_small(*sizes: int) -> bool:
    return any(0 < size < FEWEST_TICKETS for size in sizes)


def _hidden_slices(question: Json, rows: list[Json]) -> set[str]:
    whole, *slices = rows
    columns: dict[str, dict[str, Sizes]] = defaultdict(dict)
    for row in slices:
        columns[parts(row["slice"])[0]][row["slice"]] = row["total"], row["answered"]
    # A label has a column in the confusion matrix too, which gives away the tickets that were answered with it.
    given: Counter[str] = Counter()
    for cell in question["confusion"]:
        given[cell["answer"]] += cell["count"]
    columns[GOLD_LABEL] = {_slice_of(row["label"]): (row["support"], given[row["label"]]) for row in question["labels"]}

    sizes = whole["total"], whole["answered"]
    if _is_small(*sizes):
        return {ALL}.union(*columns.values())
    return {name for column in columns.values() for name in _too_small(column, sizes)}


def _too_small(column: Mapping[str, Sizes], whole: Sizes) -> set[str]:
    """The small slices of one column, and the next smallest until subtraction leaves no small remainder."""
    hidden = {name for name, sizes in column.items() if _is_small(*sizes)}
    shown = sorted((name for name in column if name not in hidden and any(column[name])), key=column.__getitem__)
    remainder = np.array(whole) - np.sum([column[name] for name in shown], axis=0, dtype=int)
    for name in shown:
        if not _is_small(*remainder):
            break
        hidden.add(name)
        remainder += column[name]
    return hidden


def _without(question: Json, hidden: set[str]) -> Json:
    def shown(*labels: str | None) -> bool:
        return hidden.isdisjoint(map(_slice_of, labels))

    def measured(figures: Json) -> Json:
        return figures | _NO_FIGURES if ALL in hidden or _is_small(figures["denominator"]) else figures

    cost = question["cost"]
    return question | {
        "withheld": len(hidden),
        "metrics": [measured(metric) for metric in question["metrics"]],
        "labels": [
            row | {"precision": measured(row["precision"])} for row in question["labels"] if shown(row["label"])
        ],
        "confusion": [cell for cell in question["confusion"] if shown(cell["truth"], cell["answer"])],
        "cost": cost and measured(cost) | {"sources": [row for row in cost["sources"] if shown(row["label"])]},
    }

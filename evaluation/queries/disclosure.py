"""What each role may learn from a run.

Whoever made the predictions knows each ticket's answer and columns, so the counts of a handful of test
tickets would tell them those tickets' labels.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from evaluation.models import Run
from evaluation.queries.runs import criterion_quantities
from evaluation.scoring.measurement import ALL, Quantity
from evaluation.scoring.metric_kinds import OF_CONFIDENCE
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.outcomes import VIOLATION
from evaluation.scoring.slices import GOLD_LABEL, SEEN, TRAINING_TEXT, UNSEEN, parts
from labeling.goldset.digest import DEV
from workspace.access import LEADS, SUBMITTERS
from workspace.models import Role

FEWEST_TICKETS = 10
_DECIMALS = 3
_CHANGES = "changes"  # among a question's hidden slices: whatever is measured from the incumbent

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

    slices, questions = [], []
    for question in scorecard["questions"]:
        own, whole = rows[question["key"]], rows[question["key"]][0]
        # Whoever knows the few tickets that were not answered would read their labels off any count by label.
        given, by_label = _given(question), {_slice_of(row["label"]) for row in question["labels"]}
        from_matrix = hidden[question["key"]] | (by_label if _is_small(given[None], given[VIOLATION]) else set())
        from_slices = from_matrix | (by_label if _is_small(whole["abstained"], whole["fallback"]) else set())
        slices += [row for row in own if row["slice"] not in from_slices]
        questions.append(_without(question, whole, from_matrix) | {"withheld": len(from_slices)})
    for question in scorecard["questions"]:
        hidden[question["key"]] |= {_CHANGES} if _incumbent_answered_few(question.get("comparison")) else set()
    quantities = criterion_quantities(run)
    baselines = [_baseline(each, quantities, hidden) for each in scorecard["baselines"]]
    parts_shown: Json = {"slices": slices, "questions": questions, "baselines": baselines, "groups": None}
    parts_shown["leakage"] = _leakage(scorecard, quantities, hidden)
    return scorecard | _findings(scorecard, quantities, hidden) | parts_shown


def _findings(judged: Json, quantities: list[Quantity], hidden: Mapping[str, set[str]]) -> Json:
    """The criteria of the candidate or of a baseline, and the reason, which quotes one of them."""
    criteria, quotable = [], True
    for found, quantity in zip(judged["criteria"], quantities, strict=True):
        touched = {quantity.slice, *map(_slice_of, (quantity.label, quantity.truth, quantity.answer))}
        touched |= {_CHANGES} if quantity.change else set()
        secret = found and (_is_small(found["denominator"]) or touched & hidden.get(quantity.question or "", set()))
        secret = secret or (found and quantity.change and _is_small(found["numerator"] or 0))
        criteria.append(
            found | _NO_FIGURES if secret else _coarse(found) if found and _of_confidence(quantity) else found
        )
        quotable &= not secret or found["verdict"] == "PASS"
    return {"criteria": criteria, "reason": judged["reason"] if quotable else judged["reason"].partition(":")[0] + "."}


def _of_confidence(quantity: Quantity) -> bool:
    return METRICS[quantity.metric].needs in OF_CONFIDENCE


def _coarse(figures: Any) -> Any:
    """Whoever chose the confidences could read single tickets off the last digits of a sum of them."""
    if isinstance(figures, dict):
        return {name: each if name.startswith("at_") else _coarse(each) for name, each in figures.items()}
    if isinstance(figures, list):
        return list(map(_coarse, figures))
    return round(figures, _DECIMALS) if isinstance(figures, float) else figures


def _leakage(scorecard: Json, quantities: list[Quantity], hidden: Mapping[str, set[str]]) -> Json | None:
    """Beside the scorecard's own figures, these tell of the leaked tickets alone. Those are not counted by slice."""
    if not (found := scorecard.get("leakage")):
        return None
    is_small = any(f"{TRAINING_TEXT}={SEEN}" in own or f"{TRAINING_TEXT}={UNSEEN}" in own for own in hidden.values())
    if is_small or any(ALL in own for own in hidden.values()):
        return None
    criteria = []
    for clean, whole, quantity in zip(found["criteria"], scorecard["criteria"], quantities, strict=True):
        is_plain = quantity.slice == ALL and not (
            quantity.label or quantity.truth or quantity.answer or quantity.change
        )
        shown = is_plain and not _is_small(clean["denominator"], whole["denominator"] - clean["denominator"])
        criteria.append((_coarse(clean) if _of_confidence(quantity) else clean) if shown else clean | _NO_FIGURES)
    return {**found, "criteria": criteria}


def _baseline(baseline: Json, quantities: list[Quantity], hidden: Mapping[str, set[str]]) -> Json:
    """Anyone who reads the plan can work out a baseline's answers, so its counts tell as much as a candidate's.

    Its slices are not counted, so none of them is known to be large enough.
    """
    if not baseline["verdict"]:
        return baseline
    own, questions = {}, []
    for each in baseline["questions"]:
        key, given = each["key"], {_slice_of(row["label"]): row["count"] for row in each["given"]}
        own[key] = hidden[key] | {name for name, count in given.items() if _is_small(count)}
        own[key] |= {quantity.slice for quantity in quantities} - {ALL}
        if given and given.keys() <= own[key]:
            own[key].add(ALL)
        questions.append({"key": key, "withheld": True} if ALL in own[key] else each | {"given": None})
    return baseline | _findings(baseline, quantities, own) | {"questions": questions}


def _slice_of(label: str | None) -> str:
    return f"{GOLD_LABEL}={label}"


def _is_small(*sizes: int) -> bool:
    return any(0 < size < FEWEST_TICKETS for size in sizes)


def _given(question: Json) -> Counter[str | None]:
    """The tickets in each column of the confusion matrix. None is abstaining."""
    given: Counter[str | None] = Counter()
    for cell in question["confusion"]:
        given[cell["answer"]] += cell["count"]
    return given


def _hidden_slices(question: Json, rows: list[Json]) -> set[str]:
    whole, *slices = rows
    columns: dict[str, dict[str, Sizes]] = defaultdict(dict)
    for row in slices:
        columns[parts(row["slice"])[0]][row["slice"]] = row["total"], row["answered"]
    # A label has a column in the confusion matrix too, which gives away the tickets that were answered with it.
    given = _given(question)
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


def _without(question: Json, whole: Json, hidden: set[str]) -> Json:
    def shown(*labels: str | None) -> bool:
        return hidden.isdisjoint(map(_slice_of, labels))

    def measured(figures: Json) -> Json:
        return figures | _NO_FIGURES if ALL in hidden or _is_small(figures["denominator"]) else figures

    cost, fallback_wrong = question["cost"], question["fallback_wrong"]
    if ALL in hidden or _is_small(whole["fallback_answered"]):
        cost, fallback_wrong = cost and cost | {"own": None, "of_fallback": None}, None
    return question | {
        "fallback_wrong": fallback_wrong,
        "sanity": None if ALL in hidden else _sanity(question.get("sanity"), shown),
        "calibration": None if ALL in hidden else _calibration(question.get("calibration")),
        "comparison": _comparison(question.get("comparison"), ALL in hidden),
        "metrics": [measured(metric) for metric in question["metrics"]],
        "labels": [
            row | {"precision": measured(row["precision"])} for row in question["labels"] if shown(row["label"])
        ],
        "confusion": [cell for cell in question["confusion"] if shown(cell["truth"], cell["answer"])],
        "cost": cost and measured(cost) | {"sources": [row for row in cost["sources"] if shown(row["label"])]},
    }


def _sanity(found: Json | None, shown: Callable[[str], bool]) -> Json | None:
    if not found:
        return None
    common = found["most_common"] if shown(found["most_common"]["label"]) else None
    return found | {"most_common": common, "unsupported": list(filter(shown, found["unsupported"]))}


def _calibration(found: Json | None) -> Json | None:
    if not found or found["reason"]:
        return found
    sides = {side: found[side] for side in ("before", "after") if found[side]}
    if any(_is_small(each["tickets"]) for figures in sides.values() for each in figures["bins"]):
        found = found | {side: figures | {"bins": []} for side, figures in sides.items()}
    return dict(_coarse(found))


def _comparison(found: Json | None, all_hidden: bool) -> Json | None:
    if found and (all_hidden or _is_small(found["differ"]) or _incumbent_answered_few(found)):
        return found | {"fixed": None, "broken": None, "metrics": []}
    return found


def _incumbent_answered_few(comparison: Json | None) -> bool:
    """Its answered accuracy would then be that of a handful of tickets."""
    if not comparison:
        return False
    coverage = next((row["incumbent"] for row in comparison["metrics"] if row["metric"] == "coverage"), 0)
    return _is_small(round((coverage or 0) * comparison["tickets"]))

"""Slices as bars of correct, wrong and abstained."""

from collections.abc import Callable
from typing import Any

from evaluation.queries.disclosure import Json
from evaluation.queries.run_tickets import CANDIDATE, FALLBACK, Selection
from evaluation.scoring.measurement import ALL
from evaluation.scoring.slices import GOLD_ISSUES, GOLD_LABEL, GOLD_SOURCE, parts, rate
from evaluation.web.scorecard.counts import Count
from evaluation.web.scorecard.figures import width
from labeling.card import Question
from labeling.settling import Status

WORST_FIRST = "wrong"
_KINDS = ("correct", "wrong", "abstained")

_ORDERS: dict[str, Callable[[Json], Any]] = {
    WORST_FIRST: lambda row: (-rate(row, "wrong"), -rate(row, "abstained"), -row["total"]),
    "abstained": lambda row: (-rate(row, "abstained"), -row["total"]),
    "correct": lambda row: (-rate(row, "correct"), -row["total"]),
    "fallback": lambda row: (-rate(row, "fallback"), -row["total"]),
    "total": lambda row: -row["total"],
    "name": lambda row: row["slice"].casefold(),
}


def known_order(asked: str | None) -> str:
    return asked if asked in _ORDERS else WORST_FIRST


def sorted_slices(scorecard: Json, question: Question, order: str) -> tuple[Json | None, list[Json]]:
    """The bar of all tickets, unless it is withheld, and the counts of the other slices in this order."""
    rows = {row["slice"]: row for row in scorecard["slices"] if row["question"] == question.key}
    whole = rows.pop(ALL, None)
    return whole and bar(scorecard, whole, question), sorted(rows.values(), key=_ORDERS[order])


def has_fallen_back(scorecard: Json) -> bool:
    return bool(scorecard["delivery"] and scorecard["delivery"]["fell_back"])


def bar(scorecard: Json, row: Json, question: Question) -> Json:
    apart = has_fallen_back(scorecard)
    tickets = {kind: Selection(question.key, row["slice"], outcome=kind, by=CANDIDATE * apart) for kind in _KINDS}
    if apart:
        tickets["fallback"] = Selection(question.key, row["slice"], by=FALLBACK)
    segments, start = [], 0.0
    for kind, selection in tickets.items():
        share, count = rate(row, kind), Count(row[kind], selection)
        segments.append({"kind": kind, "x": width(start), "width": width(share), "share": share, "count": count})
        start += share
    total = Count(row["total"], Selection(question.key, row["slice"]))
    return {"slice": row["slice"], "name": slice_name(row["slice"], question), "total": total, "segments": segments}


def slice_name(written: str, question: Question) -> tuple[str, str]:
    """The column and the value, as people call them."""
    column, value = parts(written)
    if column == GOLD_LABEL:
        return "Gold label", question.titles.get(value, value)
    if column == GOLD_SOURCE:
        return "Source", Status(value).title if value in list(Status) else value
    if column == GOLD_ISSUES:
        return "Issues marked", value.capitalize()
    return (column, value or "(empty)") if column else ("", "All tickets")

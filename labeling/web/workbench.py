"""The two keyboard screens: labeling and adjudication. Both get their tickets from the API."""

from dataclasses import asdict
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from labeling import blind
from labeling.actions.adjudication import Selection
from labeling.actions.judgments import LONGEST_NOTE
from labeling.models import CardVersion, Decision
from labeling.queries.cards import latest_card
from workspace.access import LABELERS, LEADS
from workspace.api.parsing import parsed
from workspace.errors import NotFound
from workspace.web.pages import ProjectRequest, project_page

_DIGITS = 9  # 0 is for out of scope
# How many rows of choices fit beside a ticket at 1366x768: with their definitions, and without.
_ROWS_DEFINED, _ROWS_NAMED = 8, 16

_CAUSE_KEYS = {
    Decision.Cause.SLIP: "L",
    Decision.Cause.GAP: "G",
    Decision.Cause.AMBIGUOUS: "A",
    Decision.Cause.CONFIRMED: "W",
}


@project_page(LABELERS)
def label(request: ProjectRequest) -> HttpResponse:
    version = latest_card(request.project)
    if version is None:
        return _no_card(request)
    acknowledged = blind.acknowledged_card(request.project, request.user) or version.number
    return render(request, "labeling/workbench/label.html", _bench(version) | {"acknowledged": acknowledged})


@project_page(LEADS)
def adjudicate(request: ProjectRequest) -> HttpResponse:
    version = latest_card(request.project)
    if version is None:
        return _no_card(request)
    query = request.GET.dict()
    selection = parsed(Selection, query | {"pair": query if "question" in query else None})
    context = _bench(version) | {
        "acknowledged": version.number,
        "selection": asdict(selection),
        "causes": [(cause, _CAUSE_KEYS[cause]) for cause in Decision.Cause],
    }
    if pair := selection.pair:
        titles = version.card.question(pair.question).titles
        if not {pair.first, pair.second} <= titles.keys():
            raise NotFound("The card has no such pair of labels.")
        context["pair"] = f"{titles[pair.first]} and {titles[pair.second]}"
    return render(request, "labeling/workbench/adjudicate.html", context)


def _no_card(request: ProjectRequest) -> HttpResponse:
    return render(request, "labeling/workbench/no_card.html")


def _bench(version: CardVersion) -> dict[str, Any]:
    sizes = [len(question.labels) for question in version.card.questions]
    rows = sum(sizes) + len(sizes)
    return {
        "card": version.card,
        "card_data": version.card.model_dump(mode="json"),
        "version": version.number,
        "digits": _DIGITS,
        "searchable": max(sizes) > _DIGITS,
        "layout": "defined" if rows <= _ROWS_DEFINED else "named" if rows <= _ROWS_NAMED else "packed",
        "longest_note": LONGEST_NOTE,
    }

"""The agreement page. Each of its tabs computes only what it shows."""

import math
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from labeling.card import Question
from labeling.queries import agreement as queries
from labeling.queries.cards import current_card
from labeling.queries.judged import Judged, load_judged
from labeling.queries.scope import POOLED, Scope
from labeling.stats.breakdown import by_label, by_rater
from labeling.stats.kappa import rater_pairs
from labeling.stats.ratings import Ratings
from workspace.access import LEADS
from workspace.models import Project
from workspace.web.forms import Form
from workspace.web.pages import ProjectRequest, project_page

_HEAT_MAP_LABELS = 12
_HEAT_LEVELS = 4
_ROWS = 50
_CONFUSIONS = 8

Context = dict[str, Any]


class ScopeForm(Form):
    question = forms.CharField(required=False, widget=forms.Select)  # Which exist depends on the version.
    version = forms.TypedChoiceField(label="Card version", coerce=int, empty_value=None, required=False)
    round = forms.TypedChoiceField(coerce=int, empty_value=None, required=False)


def _confusion(project: Project, judged: Judged, question: Question, ratings: Ratings, report: Context) -> Context:
    titles = question.titles
    pairs = [pair | {"titles": [titles[key] for key in pair["labels"]]} for pair in report["confusions"][:_CONFUSIONS]]
    return {
        "pairs": pairs,
        "heat_map": _heat_map(question, report),
        "issues": queries.compare_issues(judged, question) if question.precedence else None,
    }


def _heat_map(question: Question, report: Context) -> list[Context]:
    """With many labels, only those of the most confused pairs."""
    counts = {(key, key): count for key, count in report["given_by_two"].items() if count}
    for pair in report["confusions"]:
        first, second = pair["labels"]
        counts[first, second] = counts[second, first] = pair["tickets"]
    ranked = [key for pair in report["confusions"] for key in pair["labels"]] + [key for key, _ in counts]
    kept = set(list(dict.fromkeys(ranked))[:_HEAT_MAP_LABELS])
    keys = [key for key in question.titles if key in kept]
    most = max((pair["tickets"] for pair in report["confusions"]), default=1)

    def cell(row: str, column: str) -> Context:
        count = counts.get((row, column), 0)
        heat = "same" if row == column else math.ceil(_HEAT_LEVELS * count / most)
        return {"key": column, "title": question.titles[column], "count": count, "heat": heat}

    return [{"key": row, "title": question.titles[row], "cells": [cell(row, key) for key in keys]} for row in keys]


def _labels(project: Project, judged: Judged, question: Question, ratings: Ratings, report: Context) -> Context:
    titles = list(question.titles.values())
    worst_first = sorted(by_label(ratings), key=lambda row: row.agreement.value or 0)
    return {"labels": [(titles[row.label], row) for row in worst_first]}


def _people(project: Project, judged: Judged, question: Question, ratings: Ratings, report: Context) -> Context:
    names = judged.people
    busiest = sorted(by_rater(ratings), key=lambda row: -row.tickets)[:_ROWS]
    return {
        "people": [(names[row.rater], row) for row in busiest],
        "couples": [(names[row.first], names[row.second], row) for row in rater_pairs(ratings, _ROWS)],
    }


def _slices(project: Project, judged: Judged, question: Question, ratings: Ratings, report: Context) -> Context:
    return {"groups": queries.by_slice(project, judged, ratings)}


def _time(project: Project, judged: Judged, question: Question, ratings: Ratings, report: Context) -> Context:
    return {"groups": queries.over_time(project, judged, ratings)}


TABS: dict[str, tuple[str, Callable[[Project, Judged, Question, Ratings, Context], Context]]] = {
    "confusion": ("Confusion", _confusion),
    "labels": ("By label", _labels),
    "people": ("By person", _people),
    "slices": ("By slice", _slices),
    "time": ("Over time", _time),
}


@project_page(LEADS)
def agreement(request: ProjectRequest) -> HttpResponse:
    project = request.project
    numbers = range(current_card(project).number, 0, -1)
    rounds = project.rounds.order_by("number").values_list("number", flat=True)
    form = ScopeForm(request.GET)
    form.choices("version", [*((n, f"Version {n}") for n in numbers), (POOLED, "All versions, pooled")])
    form.choices("round", [("", "All"), *((n, f"Round {n}" if n else "Imported") for n in rounds)])
    form.is_valid()
    judged = load_judged(project, Scope(form.cleaned_data.get("version"), form.cleaned_data.get("round")))
    questions = judged.card.questions
    question = next((q for q in questions if q.key == request.GET.get("question")), questions[0])
    form.fields["question"].widget.choices = [(q.key, q.key) for q in questions]
    form.data = {**request.GET.dict(), "version": judged.version}

    ratings = judged.ratings(question)
    report = queries.question_report(judged, question, ratings)
    tab = chosen if (chosen := request.GET.get("tab")) in TABS else "confusion"
    context = {
        "form": form,
        "judged": judged,
        "scope": urlencode({"version": judged.version, "round": request.GET.get("round", "")}),
        "several_versions": len(numbers) > 1,
        "other_versions": [number for number in judged.versions if number != judged.version],
        "question": question,
        "report": report,
        "tab": tab,
        "tabs": [(name, title) for name, (title, _) in TABS.items()],
    }
    return render(
        request, "labeling/agreement.html", context | TABS[tab][1](project, judged, question, ratings, report)
    )

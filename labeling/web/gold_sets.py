"""Reading, exporting and importing gold sets."""

from collections import Counter
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST

from labeling.actions.exporting import request_export
from labeling.actions.gold_import import is_empty, request_gold_import
from labeling.card import Card
from labeling.goldset.data_card import LEFT_OUT
from labeling.goldset.folder import Contents
from labeling.goldset.warnings import label_warnings, surprises
from labeling.models import GoldSet
from labeling.queries.gold_sets import disclosed_facts, erased_in
from labeling.queries.gold_versions import difference_counts, earlier_version
from labeling.queries.pools import pool_of
from labeling.settling import Status
from workspace.access import LEADS, SUBMITTERS
from workspace.errors import Invalid
from workspace.models.lookups import one
from workspace.web.forms import Form, posted
from workspace.web.pages import ProjectRequest, go, project_page


def account_of(card: Card, facts: dict[str, Any]) -> dict[str, Any]:
    """A set's facts, as the preview and the set's own page both show them."""
    return {
        "facts": facts,
        "questions": [
            {
                "key": question.key,
                "labels": [(title, facts["labels"][question.key][key]) for key, title in question.titles.items()],
            }
            for question in card.questions
        ],
        "warnings": surprises(facts) + ([] if facts.get("design") else label_warnings(card, facts["labels"])),
        "sources": [(Status(source), count) for source, count in Counter(facts["sources"]).most_common()],
        "left_out": [
            (title, facts["left_out"][name]) for name, title in LEFT_OUT.items() if facts["left_out"].get(name)
        ],
    }


@project_page(SUBMITTERS)
def gold_sets(request: ProjectRequest) -> HttpResponse:
    context = {"sets": request.project.gold_sets.order_by("-number"), "is_empty": is_empty(request.project)}
    return render(request, "labeling/gold_sets.html", context)


@project_page(SUBMITTERS)
def gold_set(request: ProjectRequest, number: int) -> HttpResponse:
    gold: GoldSet = one(request.project.gold_sets.all(), number=number)
    context: dict[str, Any] = {"gold": gold, "erased": erased_in(gold).count()}
    if facts := disclosed_facts(gold, request.role):
        context |= account_of(gold.card.card, facts) | {"pool": pool_of(gold)}
        if before := earlier_version(gold):
            context["before"] = before
            context["changes"] = difference_counts(before, gold)
    return render(request, "labeling/gold_set.html", context)


@require_POST
@project_page(SUBMITTERS)
def export(request: ProjectRequest, number: int) -> HttpResponse:
    gold, contents = one(request.project.gold_sets.all(), number=number), request.POST.get("contents", "")
    if contents not in list(Contents):
        raise Invalid("Choose what the export holds.")
    return go(request, "job", request_export(request.user, gold, Contents(contents)).pk)


class GoldImportForm(Form):
    file = forms.FileField(label="The export", help_text="The zip, as it was downloaded.")


@project_page(LEADS)
def import_gold_set(request: ProjectRequest) -> HttpResponse:
    def act(data: dict[str, Any]) -> HttpResponse:
        job = request_gold_import(request.user, request.project, (data["file"].name, data["file"]))
        return go(request, "job", job.pk)

    form = GoldImportForm(*posted(request))
    return form.submit(act) or render(request, "labeling/import_gold_set.html", {"form": form})


routes = [
    path("gold-sets/", gold_sets, name="gold_sets"),
    path("gold-sets/<id:number>/", gold_set, name="gold_set"),
    path("gold-sets/<id:number>/export/", export, name="export"),
    path("gold-sets/import/", import_gold_set, name="import_gold_set"),
]

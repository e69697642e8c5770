"""Reading and downloading gold sets."""

from collections import Counter
from typing import Any

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from labeling.actions.exporting import download_archive, request_export
from labeling.card import Card
from labeling.goldset.data_card import LEFT_OUT
from labeling.goldset.folder import Contents
from labeling.goldset.warnings import label_warnings, surprises
from labeling.models import GoldSet
from labeling.queries.gold_sets import difference, disclosed_facts, earlier_version
from labeling.settling import Status
from workspace.access import SUBMITTERS
from workspace.errors import Invalid
from workspace.jobs.files import file_parts
from workspace.web.pages import ProjectRequest, go, one, project_page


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
        "warnings": surprises(facts) + label_warnings(card, facts["labels"]),
        "sources": [(Status(source).title, count) for source, count in Counter(facts["sources"]).most_common()],
        "left_out": [(title, facts["left_out"][name]) for name, title in LEFT_OUT.items() if facts["left_out"][name]],
    }


@project_page(SUBMITTERS)
def gold_sets(request: ProjectRequest) -> HttpResponse:
    return render(request, "labeling/gold_sets.html", {"sets": request.project.gold_sets.order_by("-number")})


@project_page(SUBMITTERS)
def gold_set(request: ProjectRequest, number: int) -> HttpResponse:
    gold: GoldSet = one(request.project.gold_sets.all(), number=number)
    context: dict[str, Any] = {"gold": gold}
    if facts := disclosed_facts(gold, request.role):
        context |= account_of(gold.card.card, facts)
        if before := earlier_version(gold):
            context["before"] = before
            context["changes"] = {name: rows.count() for name, rows in difference(before, gold).items()}
    return render(request, "labeling/gold_set.html", context)


@require_POST
@project_page(SUBMITTERS)
def export(request: ProjectRequest, number: int) -> HttpResponse:
    gold, contents = one(request.project.gold_sets.all(), number=number), request.POST.get("contents", "")
    if contents not in list(Contents):
        raise Invalid("Choose what the export holds.")
    return go(request, "job", request_export(request.user, gold, Contents(contents)).pk)


@project_page(SUBMITTERS)
def download(request: ProjectRequest, job: int) -> StreamingHttpResponse:
    file = download_archive(request.user, request.project, job)
    headers = {"Content-Disposition": content_disposition_header(True, file.name) or ""}
    return StreamingHttpResponse(file_parts(file), content_type="application/zip", headers=headers)


routes = [
    path("gold-sets/", gold_sets, name="gold_sets"),
    path("gold-sets/<id:number>/", gold_set, name="gold_set"),
    path("gold-sets/<id:number>/export/", export, name="export"),
    path("gold-sets/downloads/<id:job>/", download, name="download"),
]

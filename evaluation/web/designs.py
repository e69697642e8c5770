"""The list of designs with the pool's predictions, and one design from its round to its verdict."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST

from evaluation.actions.designs import draw_more, judge_comparison
from evaluation.actions.pool_predictions import request_pool_predictions
from evaluation.designs.choice import WAYS
from evaluation.queries.designs import described, find_design, latest_set_of, listed_designs
from evaluation.queries.forecast import team_habits
from evaluation.queries.runs import stored_candidates
from evaluation.web.new_design import new_design
from labeling.actions.rounds import MAX_OVERLAP
from labeling.goldset.digest import TEST
from labeling.models import Item
from workspace.access import LEADS, SUBMITTERS
from workspace.text import counted
from workspace.web.forms import Form, posted, table_field
from workspace.web.pages import ProjectRequest, go, project_page

_CANDIDATES_SHOWN = 20


class UploadForm(Form):
    file = table_field("Predictions file")
    name = forms.CharField(
        label="Candidate's name", required=False, max_length=255, help_text="Left empty, it is the file's name."
    )


class MoreForm(Form):
    size = forms.IntegerField(label="More tickets", min_value=1)
    overlap = forms.IntegerField(min_value=1, max_value=MAX_OVERLAP)


@project_page(SUBMITTERS)
def designs(request: ProjectRequest, added: int | None = None) -> HttpResponse:
    project, form = request.project, UploadForm(*posted(request))

    def upload(data: dict[str, Any]) -> HttpResponse:
        file = data["file"]
        return go(request, "job", request_pool_predictions(request.user, project, (file.name, file), data["name"]).pk)

    context = {
        "form": form,
        "ways": WAYS,
        "added": added,
        "candidates": stored_candidates(project)[:_CANDIDATES_SHOWN],
        "designs": [(each, WAYS[each.by].title) for each in listed_designs(project)],
    }
    return form.submit(upload) or render(request, "evaluation/designs/list.html", context)


@project_page(LEADS)
def design(request: ProjectRequest, number: int) -> HttpResponse:
    project = request.project
    found = find_design(project, number)
    form = MoreForm(*posted(request), initial={"overlap": team_habits(project).overlap})

    def more(data: dict[str, Any]) -> HttpResponse:
        new = draw_more(request.user, project, number, **data)
        messages.success(request, f"Round {new.number} has started with {counted(new.size, 'ticket')}.")
        return go(request, "design", number)

    if started := form.submit(more):
        return started
    facts, gold = described(found), latest_set_of(found)
    latest_round = found.pool.rounds.latest("number")
    gold = gold if gold and gold.frozen_at and gold.frozen_at > latest_round.started_at else None
    context = {
        "design": found,
        "facts": facts,
        "form": form,
        "left": sum(each["population"] - each["drawn"] for each in facts["strata"] if each["rate"]),
        "open": Item.objects.filter(round__pool=found.pool, open=True).count(),
        "gold": gold,
        "run": gold and gold.runs.filter(split=TEST).order_by("number").values("number", "verdict").last(),
    }
    return render(request, "evaluation/designs/design.html", context)


@require_POST
@project_page(LEADS)
def judge(request: ProjectRequest, number: int) -> HttpResponse:
    return go(request, "job", judge_comparison(request.user, find_design(request.project, number)).pk)


routes = [
    path("designs/", designs, name="designs"),
    path("designs/predictions/<id:added>/", designs, name="pool_predictions"),
    path("designs/new/", new_design, name="new_design"),
    path("designs/<id:number>/", design, name="design"),
    path("designs/<id:number>/judge/", judge, name="judge_comparison"),
]

"""The list of runs, and the routes of every page about them."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from evaluation.queries.runs import listed_runs
from evaluation.web.new_run import new_run
from evaluation.web.scorecard.views import scorecard, scorecard_slices, scorecard_tickets
from workspace.access import READERS, SUBMITTERS
from workspace.web.pages import ProjectRequest, paged, project_page


@project_page(READERS)
def runs(request: ProjectRequest) -> HttpResponse:
    project = request.project
    context = {
        "rows": paged(request, listed_runs(project)),
        "submits": request.role in SUBMITTERS,
        "gold": project.gold_sets.exists(),
        "plan": project.plans.exists(),
    }
    return render(request, "evaluation/runs.html", context)


routes = [
    path("scorecards/", runs, name="runs"),
    path("scorecards/new/", new_run, name="new_run"),
    path("scorecards/<id:number>/", scorecard, name="scorecard"),
    path("scorecards/<id:number>/slices/", scorecard_slices, name="scorecard_slices"),
    path("scorecards/<id:number>/tickets/", scorecard_tickets, name="scorecard_tickets"),
]

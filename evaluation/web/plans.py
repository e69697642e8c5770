"""Reading locked plans."""

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from evaluation.models import PlanVersion
from evaluation.provenance import TITLES
from evaluation.web.plan_editor import new_plan
from evaluation.web.plan_reading import criteria_in_words, pricing
from labeling.queries.cards import current_card, latest_card
from workspace.access import READERS
from workspace.errors import Invalid
from workspace.models.lookups import one
from workspace.web.editors import yaml_download
from workspace.web.pages import ProjectRequest, paged, project_page


@project_page(READERS)
def plans(request: ProjectRequest) -> HttpResponse:
    versions = request.project.plans.select_related("locked_by").annotate(run_count=Count("runs")).order_by("-number")
    context = {"rows": paged(request, versions), "has_card": latest_card(request.project) is not None}
    return render(request, "evaluation/plan/list.html", context)


@project_page(READERS)
def plan(request: ProjectRequest, number: int) -> HttpResponse:
    version: PlanVersion = one(request.project.plans.all(), number=number)
    card, misfit = current_card(request.project).card, None
    try:
        version.plan.check(card)
    except Invalid as refusal:
        misfit = refusal
    context = {
        "version": version,
        "plan": version.plan,
        "misfit": misfit,
        "criteria": criteria_in_words(version.plan, card),
        "provenance": [TITLES[name] for name in version.plan.provenance],
        "pricing": pricing(version.plan, card),
    }
    return render(request, "evaluation/plan/plan.html", context)


@project_page(READERS)
def plan_yaml(request: ProjectRequest, number: int) -> HttpResponse:
    return yaml_download(one(request.project.plans.all(), number=number).plan, f"plan-{number}")


routes = [
    path("plans/", plans, name="plans"),
    path("plans/new/", new_plan, name="new_plan"),
    path("plans/<id:number>/", plan, name="plan"),
    path("plans/<id:number>/yaml/", plan_yaml, name="plan_yaml"),
]

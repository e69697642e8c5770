"""Submitting a candidate."""

from collections.abc import Mapping
from typing import Any, TypeVar

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from evaluation.actions.attachments import Attachments
from evaluation.actions.endpoints import request_endpoint_run
from evaluation.actions.runs import request_run
from evaluation.examination.submission import demanded
from evaluation.models import Candidate
from evaluation.queries.endpoints import listed_endpoints
from evaluation.queries.history import commitment
from evaluation.queries.runs import stored_candidates
from labeling.goldset.digest import DEV, TEST
from workspace.access import SUBMITTERS
from workspace.errors import Invalid
from workspace.web.forms import Form, posted, table_field
from workspace.web.pages import ProjectRequest, go, project_page

T = TypeVar("T")


class RunForm(Form):
    gold_set = forms.ChoiceField()
    plan = forms.ChoiceField(label="Locked plan")
    candidate = forms.ChoiceField(required=False)
    file = table_field("Predictions file", required=False)
    name = forms.CharField(
        label="Candidate's name",
        required=False,
        max_length=255,
        help_text="The model and its version. Left empty, it is the file's name.",
    )
    incumbent = forms.ChoiceField(label="Compare with", required=False)
    against = forms.FileField(label="The incumbent's predictions", required=False)
    training = forms.FileField(
        label="Training file",
        required=False,
        help_text="Or the prompt's examples. Its texts are checked for leakage, and its columns for seen groups.",
    )
    recent = forms.FileField(
        label="Recent tickets or predictions",
        required=False,
        help_text="They are checked for drift, and need no labels.",
    )
    split = forms.ChoiceField(
        widget=forms.RadioSelect,
        choices=[(DEV, "Dev: explore as often as you like"), (TEST, "Test: decide whether it may ship")],
    )


@project_page(SUBMITTERS)
def new_run(request: ProjectRequest) -> HttpResponse:
    project = request.project
    sets = {str(gold.number): gold for gold in project.gold_sets.select_related("card").order_by("-number")}
    plans = {str(version.number): version for version in project.plans.order_by("-number")}
    if not sets or not plans:
        return render(request, "evaluation/new_run.html", {"gold": bool(sets), "plan": bool(plans)})
    candidates = {str(candidate.pk): candidate for candidate in stored_candidates(project)}
    endpoints = {f"endpoint-{endpoint.number}": endpoint for endpoint in listed_endpoints(project)}

    asked = request.POST or request.GET
    gold, plan = _chosen(sets, asked.get("gold_set")), _chosen(plans, asked.get("plan"))
    initial = {
        "gold_set": gold.number,
        "plan": plan.number,
        "candidate": f"endpoint-{asked['endpoint']}" if "endpoint" in asked else asked.get("candidate"),
        "incumbent": asked.get("incumbent", ""),
        "split": DEV if gold.facts[DEV] and asked.get("split") != TEST else TEST,
    }
    form = RunForm(*posted(request), initial=initial)
    form.choices("gold_set", [(number, each.name) for number, each in sets.items()])
    form.choices("plan", [(number, each.title) for number, each in plans.items()])
    earlier = [(pk, _title(candidate)) for pk, candidate in candidates.items()]
    form.choices("incumbent", [("", "A predictions file, or nothing"), *earlier])
    groups = {
        "Call an endpoint": [(key, endpoint.title) for key, endpoint in endpoints.items()],
        "Score earlier answers again": earlier,
    }
    form.choices("candidate", [("", "A new predictions file"), *(group for group in groups.items() if group[1])])

    def start(data: dict[str, Any]) -> HttpResponse:
        files = {
            name: data[name] and (data[name].name, data[name]) for name in ("file", "against", "training", "recent")
        }
        attached = Attachments(
            candidates.get(data["incumbent"]) or files["against"], files["training"], files["recent"]
        )
        if endpoint := endpoints.get(data["candidate"]):
            job = request_endpoint_run(request.user, gold, plan, data["split"], endpoint, attached)
        elif predictions := candidates.get(data["candidate"]) or files["file"]:
            job = request_run(request.user, gold, plan, data["split"], predictions, data["name"], attached=attached)
        else:
            raise Invalid("Choose a predictions file, an endpoint or a candidate that was run before.")
        return go(request, "job", job.pk)

    context = {
        "form": form,
        "gold": gold,
        "plan": plan,
        "stored": bool(candidates or endpoints),
        "earlier": bool(earlier),
        "attaches": demanded(plan.plan) or asked.get("incumbent") or form.is_bound,
    }
    return form.submit(start) or render(
        request, "evaluation/new_run.html", context | {"commitment": commitment(gold, plan)}
    )


def _chosen(newest_first: Mapping[str, T], number: str | None) -> T:
    return newest_first.get(number or "") or next(iter(newest_first.values()))


def _title(candidate: Candidate) -> str:
    """Two files may have one name."""
    return f"{candidate.name} ({candidate.created_at:%Y-%m-%d %H:%M})"

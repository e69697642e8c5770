"""Running a candidate on the gold set that came after its run."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from evaluation.actions.runs import request_run
from evaluation.actions.top_ups import download_unanswered
from evaluation.models import Run
from evaluation.queries.history import commitment
from evaluation.queries.runs import runs_in_full
from evaluation.queries.top_ups import newer_gold_set
from evaluation.queries.unanswered import unanswered
from labeling.goldset.digest import TEST
from labeling.models import GoldSet
from workspace.access import SUBMITTERS
from workspace.errors import Conflict
from workspace.web.forms import Form, posted, table_field
from workspace.web.pages import ProjectRequest, go, one, project_page

_REST = "rest"


class CompletionForm(Form):
    file = table_field("Predictions file")
    holds = forms.ChoiceField(
        label="The file holds",
        initial=_REST,
        widget=forms.RadioSelect,
        choices=[
            (_REST, "The missing rows, to complete the stored predictions"),
            ("all", "Every ticket, in place of the stored predictions"),
        ],
    )


@project_page(SUBMITTERS)
def run_again(request: ProjectRequest, number: int) -> HttpResponse:
    run, gold = _run_and_newer_set(request, number)
    missing = len(unanswered(run, gold))
    form = (CompletionForm if missing else Form)(*posted(request))

    def start(data: dict[str, Any]) -> HttpResponse:
        predictions = (data["file"].name, data["file"]) if missing else run.candidate
        completes = run.candidate if data.get("holds") == _REST else None
        job = request_run(request.user, gold, run.plan, TEST, predictions, run.candidate.name, completes=completes)
        return go(request, "job", job.pk)

    context = {
        "run": run,
        "gold": gold,
        "form": form,
        "missing": missing,
        "endpoint": run.scorecard["calls"].get("endpoint"),
        "upcoming": commitment(gold, run.plan),
    }
    return form.submit(start) or render(request, "evaluation/planner/run_again.html", context)


@require_POST
@project_page(SUBMITTERS)
def unanswered_file(request: ProjectRequest, number: int) -> HttpResponse:
    run, gold = _run_and_newer_set(request, number)
    headers = {"Content-Disposition": content_disposition_header(True, f"unanswered-by-run-{number}.csv")}
    data = download_unanswered(request.user, run, gold)
    return HttpResponse(data, content_type="text/csv; charset=utf-8", headers=headers)


def _run_and_newer_set(request: ProjectRequest, number: int) -> tuple[Run, GoldSet]:
    run: Run = one(runs_in_full(request.project), number=number)
    gold = newer_gold_set(run.gold_set)
    if gold is None:
        raise Conflict(f"No gold set has been frozen since “{run.gold_set.name}”, which this run was judged on.")
    return run, gold

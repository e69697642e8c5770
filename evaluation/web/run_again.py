"""Running a candidate on the gold set that came after its run."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from evaluation.actions.attachments import Attachments
from evaluation.actions.runs import request_run
from evaluation.actions.top_ups import download_unanswered
from evaluation.models import Run
from evaluation.queries.history import commitment
from evaluation.queries.judging import known_training
from evaluation.queries.runs import runs_in_full
from evaluation.queries.top_ups import newer_gold_set
from evaluation.queries.unanswered import Unanswered, unanswered
from labeling.goldset.digest import TEST
from labeling.models import GoldSet
from workspace.access import SUBMITTERS
from workspace.errors import Conflict
from workspace.models.lookups import one
from workspace.web.forms import Form, posted, table_field
from workspace.web.pages import ProjectRequest, go, project_page

_REST = "rest"


class AgainForm(Form):
    """Asks for what the earlier run had and the project cannot supply."""

    file = table_field("Predictions file")
    against = table_field("The incumbent's predictions")
    holds = forms.ChoiceField(
        label="Predictions are for",
        initial=_REST,
        widget=forms.RadioSelect,
        choices=[
            (_REST, "The missing rows, to complete the stored predictions"),
            ("all", "Every ticket, in place of the stored predictions"),
        ],
    )
    training = forms.FileField(label="Training file", help_text="The same as before. Goldgate does not keep it.")
    recent = forms.FileField(label="Recent tickets or predictions", help_text="They are checked for drift again.")

    def ask_for(self, run: Run, gold: GoldSet, missing: Unanswered) -> None:
        plan = run.plan.plan
        asked = {
            "file": missing.candidate,
            "against": missing.incumbent,
            "holds": missing.either,
            "training": run.training and (missing.candidate or not known_training(gold, run.candidate.digest)),
            "recent": run.scorecard.get("drift"),
        }
        self.fields["recent"].required, self.fields["against"].required = bool(plan.drift), plan.compares
        self.fields = {name: field for name, field in self.fields.items() if asked[name]}


@project_page(SUBMITTERS)
def run_again(request: ProjectRequest, number: int) -> HttpResponse:
    run, gold = _run_and_newer_set(request, number)
    missing, form = unanswered(run, gold), AgainForm(*posted(request))
    form.ask_for(run, gold, missing)
    incumbent = None if missing.incumbent else run.incumbent

    def start(data: dict[str, Any]) -> HttpResponse:
        files = {name: (each.name, each) for name, each in data.items() if each and name in request.FILES}
        completing = files if data.get("holds") == _REST else {}
        attached = Attachments(
            files.get("against", incumbent),
            files.get("training"),
            files.get("recent"),
            completes=run.incumbent if "against" in completing else None,
        )
        predictions, completes = files.get("file", run.candidate), run.candidate if "file" in completing else None
        job = request_run(request.user, gold, run.plan, TEST, predictions, run.candidate.name, completes, attached)
        return go(request, "job", job.pk)

    context = {
        "run": run,
        "gold": gold,
        "form": form,
        "missing": len(missing.either),
        "lacking": missing,
        "incumbent": incumbent,
        "endpoint": missing.candidate and run.scorecard["calls"].get("endpoint"),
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

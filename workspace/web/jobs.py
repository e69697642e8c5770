"""Watching and cancelling a job."""

from contextlib import suppress

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from workspace.access import SUBMITTERS
from workspace.errors import Conflict, Refusal
from workspace.jobs.cancelling import cancel_job
from workspace.jobs.queue import a_worker_is_alive
from workspace.jobs.watching import own_jobs
from workspace.models import Job
from workspace.models.lookups import one
from workspace.web.pages import ProjectRequest, go, project_page

# The page of what a job made, and the key of its number in the job's result.
_MADE: dict[str, tuple[str, str]] = {
    Job.Kind.FREEZE: ("gold_set", "version"),
    Job.Kind.EVALUATE: ("scorecard", "run"),
    Job.Kind.CALL_ENDPOINT: ("scorecard", "run"),
    Job.Kind.RESCORE: ("history", "version"),
    Job.Kind.IMPORT_GOLD_SET: ("gold_set", "version"),
    Job.Kind.ERASE: ("erasure", "erasure"),
    Job.Kind.STORE_PREDICTIONS: ("pool_predictions", "candidate"),
}
_ASKED_ON: dict[str, str] = {
    Job.Kind.IMPORT_TICKETS: "import_tickets",
    Job.Kind.IMPORT_LABELS: "import_labels",
    Job.Kind.FREEZE: "freeze",
    Job.Kind.EXPORT: "gold_sets",
    Job.Kind.EVALUATE: "new_run",
    Job.Kind.CALL_ENDPOINT: "new_run",
    Job.Kind.RESCORE: "gold_sets",
    Job.Kind.EXPORT_TABLE: "downloads",
    Job.Kind.IMPORT_GOLD_SET: "import_gold_set",
    Job.Kind.ERASE: "erasures",
    Job.Kind.STORE_PREDICTIONS: "designs",
}


@project_page(SUBMITTERS)
def job(request: ProjectRequest, number: int) -> HttpResponse:
    watched = _own_job(request, number)
    polling = "HX-Request" in request.headers
    if polling and watched.ended:
        return HttpResponseClientRefresh()
    if watched.state == Job.State.DONE and watched.kind in _MADE:
        for note in watched.result.get("notes", ()):
            messages.info(request, note)
        name, key = _MADE[watched.kind]
        return go(request, name, watched.result[key])
    context = {
        "job": watched,
        "refusal": Refusal.from_json(watched.result) if watched.state == Job.State.FAILED else None,
        "no_worker": not watched.ended and not a_worker_is_alive(),
        "asked_on": _ASKED_ON[watched.kind],
    }
    return render(request, "workspace/job_progress.html" if polling else "workspace/job.html", context)


@project_page(SUBMITTERS)
@require_POST
def cancel(request: ProjectRequest, number: int) -> HttpResponse:
    with suppress(Conflict):  # It ended first, and its page says how.
        cancel_job(request.user, _own_job(request, number))
    return go(request, "job", number)


def _own_job(request: ProjectRequest, number: int) -> Job:
    found: Job = one(own_jobs(request.user, request.project), pk=number)
    return found


routes = [path("jobs/<id:number>/", job, name="job"), path("jobs/<id:number>/cancel/", cancel, name="cancel_job")]

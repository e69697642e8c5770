"""Following and cancelling the jobs that the caller asked for."""

from datetime import datetime
from typing import Any

from typing_extensions import TypedDict

from workspace.access import SUBMITTERS
from workspace.api.errors import Error
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.paging import Page, Paging, page
from workspace.jobs import cancelling
from workspace.jobs.queue import a_worker_is_alive
from workspace.jobs.watching import own_jobs
from workspace.models import Job
from workspace.models.lookups import one


class JobSummary(TypedDict):
    """Once it is `done`, `result` is what it made. Once it has `failed`, `error` says why."""

    id: int
    kind: Job.Kind
    state: Job.State
    stage: str
    percent: int
    created_at: datetime
    result: dict[str, Any] | None
    error: Error | None


class JobReply(JobSummary):
    """A job with `no_worker` will not end until the operator starts one."""

    no_worker: bool


def _summary(job: Job) -> JobSummary:
    result = dict(job.result or {}) if job.ended else {}
    error = result.pop("error") if job.state == Job.State.FAILED else None
    return {
        "id": job.pk,
        "kind": Job.Kind(job.kind),
        "state": Job.State(job.state),
        "stage": job.stage,
        "percent": job.percent,
        "created_at": job.created_at,
        "result": result or None,
        "error": error,
    }


def job_reply(job: Job) -> JobReply:
    return {**_summary(job), "no_worker": not job.ended and not a_worker_is_alive()}


def own_job(call: Call, job: int) -> Job:
    found: Job = one(own_jobs(call.user, call.project), pk=job)
    return found


@operation(SUBMITTERS)
def list_jobs(call: Call, query: Paging) -> Page[JobSummary]:
    """List the caller's jobs."""
    return page(own_jobs(call.user, call.project), query, _summary, "pk")


@operation(SUBMITTERS)
def read_job(call: Call, job: int) -> JobReply:
    """See how far a job has come."""
    return job_reply(own_job(call, job))


@operation(SUBMITTERS)
def cancel_job(call: Call, job: int) -> JobReply:
    """Cancel a job.

    One that is running stops at its next step, and may still finish first.
    """
    cancelling.cancel_job(call.user, own_job(call, job))
    return job_reply(own_job(call, job))


routes = [
    route(f"{PROJECT}/jobs/", "api_jobs", get=list_jobs),
    route(f"{PROJECT}/jobs/<id:job>/", "api_job", get=read_job),
    route(f"{PROJECT}/jobs/<id:job>/cancel/", "api_cancel_job", post=cancel_job),
]

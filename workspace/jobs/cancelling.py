"""Cancelling a job."""

from workspace.access import SUBMITTERS, Actor, account, audit, writing
from workspace.errors import Conflict, Forbidden
from workspace.jobs.queue import UNFINISHED, cancellation, fail
from workspace.models import Job


def cancel_job(actor: Actor, job: Job) -> None:
    """A running job is only told. It ends itself, so that it can first keep work that has been paid for."""
    stored = Job.objects.filter(pk=job.pk)
    with writing(actor, job.project, SUBMITTERS):
        if job.user != account(actor):
            raise Forbidden("A job is cancelled by whoever asked for it.")
        if not stored.filter(state__in=UNFINISHED).update(cancelled=True):
            raise Conflict("The job has already ended.")
        fail(stored.filter(state=Job.State.QUEUED), cancellation())
        audit(actor, job.project, "cancelled a job", job=job.pk, kind=job.kind)

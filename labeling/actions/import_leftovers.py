"""Customers' text that imports leave behind: uploads in a preview, and tickets that were staged and never counted."""

from django.db.models import QuerySet

from labeling.actions.import_drafts import delete_files
from labeling.models import Ticket
from workspace import sql
from workspace.models import Job, Project

_STAGING = (Job.Kind.IMPORT_TICKETS, Job.Kind.IMPORT_GOLD_SET)


def discard_import_leftovers(project: Project) -> None:
    """For a job of the project, during which no import can be running."""
    for draft in project.import_drafts.exclude(file=None, beginning=None):
        delete_files(draft)
    discard_staged_tickets(project)


def discard_staged_tickets(project: Project) -> None:
    _delete_tickets(project.pk, project.jobs.exclude(state=Job.State.DONE))


def expire_staged_tickets() -> None:
    """Those of imports that failed for good. A job's last heartbeat is cleared once none of its tickets is left."""
    failed = Job.objects.filter(state=Job.State.FAILED, kind__in=_STAGING, heartbeat_at__isnull=False)
    for job, project in failed.values_list("pk", "project"):
        _delete_tickets(project, Job.objects.filter(pk=job))
        failed.filter(pk=job).update(heartbeat_at=None)


def _delete_tickets(project: int, jobs: QuerySet[Job]) -> None:
    """A few at a time, which gives labelers on SQLite their turn."""
    staged = Ticket.with_staged.filter(project=project, job__in=jobs)
    for batch in sql.batches(staged.values_list("pk", flat=True)):
        with sql.transaction_in_turn():
            sql.delete_rows(Ticket, batch)

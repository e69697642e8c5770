"""Erasing tickets."""

from collections.abc import Collection

from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string

from labeling.actions.erasing import copies, tickets
from labeling.models import Erasure
from labeling.queries.erasure_preview import erasure_counts, next_number, seal_of
from labeling.queries.erasure_scope import Scope, Wanted, known_columns, likely_personal, tickets_to_erase
from workspace.access import LEADS, Actor, account, audit, authorize
from workspace.actions.purging import purge_deleted_rows
from workspace.errors import Conflict
from workspace.jobs.claim import Claim
from workspace.jobs.queue import request_job
from workspace.models import Job, Project


def plan_erasure(actor: Actor, project: Project, wanted: Wanted, personal: Collection[str] | None) -> Scope:
    """Changes nothing. Unless `personal` names the columns that identify a person, they are guessed."""
    authorize(actor, project, LEADS)
    columns = likely_personal(project) if personal is None else known_columns(project, personal)
    return Scope(project, tickets_to_erase(project, wanted), columns, next_number(project))


def request_erasure(actor: Actor, scope: Scope, seal: str) -> Job:
    """`seal` is that of the tickets which were previewed. The job is not told what was searched for."""
    if seal != seal_of(scope.ids):
        raise Conflict("These are not the tickets that you previewed. Nothing was erased: look at them again.")
    params = {"tickets": sorted(scope.ids), "personal": list(scope.personal)}
    return request_job(actor, scope.project, LEADS, Job.Kind.ERASE, params)


def erase_tickets(claim: Claim) -> None:
    # A worker that dies while it clears the files leaves that to the next.
    erasure = Erasure.objects.filter(job=claim.job).first() or _erase(claim)
    claim.hold(stage="Clearing the database's files", percent=70)
    erasure.counts["purged"] = purge_deleted_rows()
    with transaction.atomic():
        claim.hold(cancelled=False)  # It is too late for that.
        erasure.save()
        claim.finish("finished an erasure", {"erasure": erasure.number, **erasure.counts})


def _erase(claim: Claim) -> Erasure:
    project = claim.project
    claim.report("Finding what the tickets have left", 10)
    # Only jobs change tickets, and no other runs, so labelers need not wait for this.
    scope = Scope(project, claim.params["tickets"], claim.params["personal"], next_number(project))
    claim.report("Erasing", 30)
    with claim.finishing(LEADS):
        told = {"number": scope.number, "personal": scope.personal, "counts": erasure_counts(scope)}
        erasure = Erasure.objects.create(project=project, job=claim.job, user=account(claim.actor), **told)
        copies.clear_jobs(scope)
        tickets.empty_tickets(scope, erasure)
        tickets.end_labeling(scope)
        copies.clear_notes(scope)
        copies.clear_gold_sets_and_cards(scope)
        import_string(settings.AFTER_ERASURE)(scope)
        audit(claim.actor, project, "erased tickets", erasure=erasure.number, tickets=len(scope.ids))
    return erasure

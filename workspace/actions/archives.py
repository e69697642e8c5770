"""Deleting a project, which only hides it, and then restoring or destroying it."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from workspace.access import LEADS, Actor, audit, project_slug, writing
from workspace.actions.destruction import remove_contents
from workspace.actions.projects import save_as
from workspace.actions.purging import purge_deleted_rows
from workspace.errors import Conflict, Invalid, NotFound, Refusal
from workspace.jobs.queue import JOB_SILENCE, UNFINISHED, fail
from workspace.models import Job, Project, Role, User


def deleted_projects(actor: Actor) -> QuerySet[Project]:
    """Those that the actor leads, the latest first."""
    deleted = Project.with_deleted.filter(deleted_at__isnull=False).order_by("-deleted_at")
    if isinstance(actor, User):
        return deleted.filter(pk__in=actor.memberships.filter(role=Role.LEAD, active=True).values("project"))
    return deleted


def delete_project(actor: Actor, project: Project, typed_name: str) -> None:
    with writing(actor, project, LEADS):
        _confirm(project, typed_name)
        unfinished = project.jobs.filter(state__in=UNFINISHED)
        if unfinished.filter(kind=Job.Kind.ERASE).exists():  # Its tickets would stay, and nobody would see that.
            raise Conflict("Tickets of this project are being erased. Delete it once that has finished.")
        unfinished.update(cancelled=True)
        refusal = Refusal("The job was cancelled, because its project was deleted.")
        fail(unfinished.filter(state=Job.State.QUEUED), refusal)
        Project.objects.filter(pk=project.pk).update(deleted_at=timezone.now())
        audit(actor, project, "deleted the project")


@transaction.atomic
def restore_project(actor: Actor, project: Project, name: str = "") -> Project:
    project = _locked(actor, project)
    if project.destroying:
        raise Conflict(f"“{project.name}” is partly destroyed, and cannot be restored. Destroy the rest.")
    project.deleted_at = None
    save_as(project, name or project.name)
    audit(actor, project, "restored the project", name=project.name)
    return project


def destroy_project(actor: Actor, project: Project, typed_name: str) -> None:
    """Takes many short transactions, so that other projects go on. If it is cut short, calling it again finishes."""
    with transaction.atomic():
        project = _locked(actor, project)
        _confirm(project, typed_name)
        if project.jobs.filter(state=Job.State.RUNNING, heartbeat_at__gt=timezone.now() - JOB_SILENCE).exists():
            raise Conflict("A job of this project is still winding down. Try again in a moment.")
        Project.with_deleted.filter(pk=project.pk).update(destroying=True)
    remove_contents(project)
    with transaction.atomic():
        if Project.with_deleted.filter(pk=project.pk).delete()[0]:
            audit(actor, None, "destroyed a project", name=project.name)
    purge_deleted_rows()


def _locked(actor: Actor, project: Project) -> Project:
    found = deleted_projects(actor).select_for_update().filter(pk=project.pk).first()
    if found is None:
        raise NotFound("There is no such deleted project.")
    return found


def _confirm(project: Project, typed_name: str) -> None:
    if project_slug(typed_name) != project.slug:
        raise Invalid(f"That is not this project's name. To go on, type “{project.name}”.")

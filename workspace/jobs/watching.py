"""Who may follow a job."""

from django.db.models import QuerySet

from workspace.models import Job, Project, User


def own_jobs(user: User, project: Project) -> QuerySet[Job]:
    """A refusal can quote the file, so only whoever sent the file sees it."""
    return project.jobs.filter(user=user)

"""Reading runs."""

from django.db.models import QuerySet

from evaluation.models import Run
from workspace.models import Project


def listed_runs(project: Project) -> QuerySet[Run]:
    """Newest first, without the large fields that a list does not show."""
    runs = project.runs.select_related("candidate", "gold_set", "plan").order_by("-number")
    return runs.defer("scorecard", "candidate__predictions", "gold_set__facts")

"""Reading runs."""

from django.db.models import QuerySet

from evaluation.models import Candidate, Run
from evaluation.scoring.measurement import Quantity
from workspace.models import Project


def listed_runs(project: Project) -> QuerySet[Run]:
    """Newest first, without the large fields that a list does not show."""
    runs = project.runs.select_related("candidate", "gold_set", "plan").order_by("-number")
    return runs.defer("scorecard", "fallback_answers", "candidate__predictions", "gold_set__facts")


def runs_in_full(project: Project) -> QuerySet[Run]:
    """With all that a scorecard shows, in one query."""
    return project.runs.select_related("candidate", "gold_set__card", "plan", "user").defer("candidate__predictions")


def stored_candidates(project: Project) -> QuerySet[Candidate]:
    return project.candidates.defer("predictions").order_by("-pk")


def criterion_quantities(run: Run) -> list[Quantity]:
    """What each of the scorecard's criteria measures, in their order."""
    card = run.gold_set.card.card
    return [criterion.quantity(card) for criterion in run.plan.plan.expanded_criteria(card)]

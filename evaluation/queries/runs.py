"""Reading runs."""

from django.db.models import QuerySet

from evaluation.models import Candidate, Run
from evaluation.scoring.measurement import Quantity
from workspace.errors import NotFound
from workspace.models import Project

_BY_TICKET = ("fallback_answers", "incumbent_answers", "training")


def listed_runs(project: Project) -> QuerySet[Run]:
    """Newest first, without the large fields that a list does not show."""
    runs = project.runs.select_related("candidate", "gold_set", "plan").order_by("-number")
    return runs.defer("scorecard", *_BY_TICKET, "candidate__predictions", "gold_set__facts")


def runs_in_full(project: Project) -> QuerySet[Run]:
    """With all that a scorecard shows, in one query."""
    return project.runs.select_related("candidate", "gold_set__card", "plan", "user").defer(
        "candidate__predictions", *_BY_TICKET
    )


def stored_candidates(project: Project) -> QuerySet[Candidate]:
    return project.candidates.defer("predictions").order_by("-pk")


def criterion_quantities(run: Run) -> list[Quantity]:
    """What each of the scorecard's criteria measures, in their order."""
    card = run.gold_set.card.card
    return [criterion.quantity(card) for criterion in run.plan.plan.expanded_criteria(card)]


def find_candidate(project: Project, name: str) -> Candidate:
    """Of several with this name, the newest."""
    if candidate := stored_candidates(project).filter(name=name.strip()).first():
        return candidate
    known = ", ".join(dict.fromkeys(stored_candidates(project).values_list("name", flat=True)[:20]))
    raise NotFound(f"There is no candidate “{name}”." + (f" The latest are: {known}." if known else ""))

"""What a lead needs to know while writing a plan."""

from django.db.models import QuerySet

from evaluation.hindsight import new_baselines, weakenings
from evaluation.models import PlanVersion
from evaluation.plan import Plan
from labeling.card import Card
from labeling.goldset.digest import TEST
from labeling.queries.tickets import sliced_columns
from workspace.models import Project

TICKETS_LOOKED_AT = 2000
MOST_SUGGESTIONS = 200


def tested_plans(project: Project) -> QuerySet[PlanVersion]:
    return project.plans.filter(pk__in=project.runs.filter(split=TEST).values("plan")).order_by("number")


def foreseen_hindsight(project: Project, plan: Plan, card: Card) -> list[str]:
    """What would count against this plan on the test tickets that have been scored."""
    return [
        f"Against plan {earlier.number}: {change}"
        for earlier in tested_plans(project)
        for change in weakenings(earlier.plan, plan, card)
    ]


def foreseen_looks(project: Project, plan: Plan) -> list[str]:
    """The baselines that would each use an attempt on the test tickets that have been scored."""
    return new_baselines([earlier.plan for earlier in tested_plans(project)], plan)


def slice_suggestions(project: Project) -> dict[str, list[str]]:
    """Each slice column, with values from the newest tickets."""
    names = sliced_columns(project)
    newest = list(project.tickets.order_by("-pk").values_list("columns", flat=True)[:TICKETS_LOOKED_AT])
    return {name: sorted({row.get(name, "") for row in newest} - {""})[:MOST_SUGGESTIONS] for name in names}

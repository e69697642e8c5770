"""Locking plans."""

from evaluation.models import PlanVersion
from evaluation.plan import Plan
from labeling.card import Card
from workspace.access import LEADS, Actor, account, audit, writing
from workspace.models import Project


def lock_plan(actor: Actor, project: Project, plan: Plan, card: Card) -> PlanVersion:
    """A plan that is already locked keeps its version. Any change makes the next."""
    with writing(actor, project, LEADS):
        plan.check(card)
        fields = {"number": project.plans.count() + 1, "document": plan.as_data(), "locked_by": account(actor)}
        version, created = project.plans.get_or_create(digest=plan.digest(), defaults=fields)
        if created:
            audit(actor, project, "locked a plan", version=version.number, digest=version.digest)
    return version

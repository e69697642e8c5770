"""Locking and reading plans."""

from datetime import datetime
from typing import Any

from typing_extensions import TypedDict

from evaluation.actions import plans
from evaluation.models import PlanVersion
from evaluation.plan import Plan
from evaluation.queries.plans import foreseen_hindsight
from labeling.queries.cards import current_card
from workspace.access import LEADS, READERS
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.paging import Page, Paging, page
from workspace.api.parsing import Text
from workspace.models import Project
from workspace.models.lookups import one


class PlanQuery(Paging):
    digest: Text = ""


class PlanReply(TypedDict):
    """`plan` is as it was locked, without the fields that have their default."""

    number: int
    title: str
    digest: str
    locked_at: datetime
    plan: dict[str, Any]


class LockedPlan(PlanReply):
    """With any `hindsight`, a run on test tickets that were already scored can be INCONCLUSIVE at best."""

    hindsight: list[str]


def plan_numbered(project: Project, number: int) -> PlanVersion:
    version: PlanVersion = one(project.plans.all(), number=number)
    return version


def _described(version: PlanVersion) -> PlanReply:
    return {
        "number": version.number,
        "title": version.title,
        "digest": version.digest,
        "locked_at": version.locked_at,
        "plan": version.document,
    }


@operation(READERS)
def list_plans(call: Call, query: PlanQuery) -> Page[PlanReply]:
    """List the locked plans."""
    locked = call.project.plans.all()
    return page(locked.filter(digest=query.digest) if query.digest else locked, query, _described)


@operation(LEADS, status=201)
def lock_plan(call: Call, body: Plan) -> LockedPlan:
    """Lock a plan.

    One that is already locked keeps its number.
    """
    card = current_card(call.project).card
    version = plans.lock_plan(call.user, call.project, body, card)
    return {**_described(version), "hindsight": foreseen_hindsight(call.project, body, card)}


@operation(READERS)
def read_plan(call: Call, number: int) -> PlanReply:
    """Read a plan."""
    return _described(plan_numbered(call.project, number))


routes = [
    route(f"{PROJECT}/plans/", "api_plans", get=list_plans, post=lock_plan),
    route(f"{PROJECT}/plans/<id:number>/", "api_plan", get=read_plan),
]

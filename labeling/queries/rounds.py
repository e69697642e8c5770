"""How far each round has come."""

from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet, Sum

from labeling.models import Assignment, Exposure, Judgment, Round
from workspace.models import Project, Role

_JUDGMENTS_FOR_PACE = 500


@dataclass(frozen=True)
class RoundProgress:
    round: Round
    closed: int
    open: int
    judgments: int
    judgments_left: int
    hours_left: float | None  # of everyone's time together, at the median pace so far
    by_person: list[tuple[str, int]]
    short_of_people: int  # open tickets that those who label in this round cannot finish


class Shortage(NamedTuple):
    tickets: int
    agents: int  # new ones, who would make up for it


def short_of_fresh_agents(project: Project, new: Round) -> Shortage | None:
    """Of a round that nobody has labeled in yet."""
    agents = project.members.filter(role=Role.AGENT, active=True).values("user")
    barred = new.items.annotate(n=Count("ticket__exposures", filter=Q(ticket__exposures__user__in=agents)))
    spare = agents.count() - new.overlap
    lacking = [n - spare for n in barred.values_list("n", flat=True) if n > spare]
    return Shortage(len(lacking), max(lacking)) if lacking else None


def round_progress(project: Project) -> list[RoundProgress]:
    return [_progress(project, each) for each in project.rounds.filter(number__gt=0).order_by("-number")]


def pace(judgments: QuerySet[Judgment]) -> float | None:
    """The median seconds of the latest that were timed."""
    recent = judgments.filter(seconds__gt=0).order_by("-pk").values_list("seconds", flat=True)[:_JUDGMENTS_FOR_PACE]
    return median(seconds) if (seconds := [each for each in recent if each]) else None


def _progress(project: Project, each: Round) -> RoundProgress:
    is_open = Q(open=True)
    items = each.items.aggregate(
        still_open=Count("pk", filter=is_open),
        closed=Count("pk", filter=Q(open=False, closed_at__isnull=False)),
        wanted=Sum("slots", filter=is_open, default=0),
    )
    by_person = list(each.judgments.values_list("rater").annotate(n=Count("pk")).order_by("-n", "rater"))
    left, hours, short = 0, None, 0
    if items["still_open"]:
        left = items["wanted"] - each.judgments.filter(item__open=True).count()
        if seconds := pace(each.judgments.all()):
            hours = left * seconds / 3600
        short = _short_of_people(project, each, {name for name, _ in by_person})
    judgments = sum(count for _, count in by_person)
    return RoundProgress(each, items["closed"], items["still_open"], judgments, left, hours, by_person, short)


def _short_of_people(project: Project, each: Round, joined: set[str]) -> int:
    labeling = (
        Q(role=Role.AGENT) if each.agents_only else Q(role=Role.AGENT) | Q(role=Role.LEAD, user__username__in=joined)
    )
    people = set(project.members.filter(labeling, active=True).values_list("user", flat=True))
    # Most tickets are open to everyone. Only those with a skip, an exposure or a leaver's judgment differ.
    assignments = Assignment.objects.filter(item__round=each, item__open=True)
    skipped = assignments.filter(state=Assignment.State.SKIPPED, user__in=people).values_list("item", "user")
    exposed = Exposure.objects.filter(user__in=people, ticket__items__round=each, ticket__items__open=True)
    judged = assignments.filter(state=Assignment.State.JUDGED)
    barred = {*skipped, *exposed.values_list("ticket__items", "user")}
    if barred:
        barred -= set(judged.values_list("item", "user"))
    able: dict[int, int] = {}
    for item, _ in barred:
        able[item] = able.get(item, len(people)) - 1
    for item in judged.exclude(user__in=people).values_list("item", flat=True):
        able[item] = able.get(item, len(people)) + 1
    if not able:
        return each.items.filter(open=True, slots__gt=len(people)).count()
    slots = each.items.filter(open=True).values_list("pk", "slots")
    return sum(able.get(item, len(people)) < wanted for item, wanted in slots)

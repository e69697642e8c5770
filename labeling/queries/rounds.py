"""How far each round has come."""

from collections import Counter
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery, Sum

from labeling.models import Assignment, Exposure, Judgment, Round
from workspace import sql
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
    waiting = each.items.filter(open=True)
    ended = waiting.filter(assignments__state__in=[Assignment.State.SKIPPED, Assignment.State.JUDGED])
    # Asked for some people's alone, SQLite would look each of them up for every open ticket.
    answers = sql.raw_rows(ended.values_list("ticket", "slots", "assignments__user", "assignments__state"))
    its_item = waiting.filter(ticket=OuterRef("ticket"))
    exposed = Exposure.objects.filter(Exists(its_item), user__in=people)
    shown = sql.raw_rows(exposed.values_list("ticket", Subquery(its_item.values("slots")), "user"))
    judged = {row[:3] for row in answers if row[3] == Assignment.State.JUDGED}
    barred = {*(row[:3] for row in answers), *shown} - judged
    change = Counter((ticket, slots) for ticket, slots, user in judged if user not in people)
    change.subtract((ticket, slots) for ticket, slots, user in barred if user in people)
    short = waiting.filter(slots__gt=len(people)).count()
    return short + sum((len(people) + by < slots) - (len(people) < slots) for (_, slots), by in change.items())

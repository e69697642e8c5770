"""Which of a challenge's corrections may count toward a PASS.

A candidate's errors that go to fresh judges can only turn into hits, while its hits on wrong labels stay unseen. So
corrections count once the whole test has been reviewed. Even then a lead's decision does not: leads know the answers.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import orjson
from django.db.models import Exists, OuterRef, Q, QuerySet

from labeling.card_history import CardHistory
from labeling.goldset.digest import TEST
from labeling.models import GoldSet, GoldTicket, Item, Judgment, Round
from labeling.queries.cards import card_history
from labeling.queries.gold_sets import erased_in
from labeling.settling import Labels, Status, Vote, upheld
from workspace import sql
from workspace.models import Project


class Unaided(NamedTuple):
    """A test ticket without the corrections that do not count."""

    key: str
    labels: Labels
    source: str
    several: list[str]


class Uncounted(NamedTuple):
    tickets: list[Unaided]
    unreviewed: int  # test tickets that stand between these corrections and counting


def challenges(project: Project) -> QuerySet[Round]:
    return project.rounds.filter(kind=Round.Kind.CHALLENGE).order_by("number")


def challenged_set(challenge: Round) -> GoldSet:
    return GoldSet.objects.select_related("card").get(project=challenge.project_id, number=challenge.design["gold_set"])


def reviews() -> QuerySet[Item]:
    """Of the outer query's ticket."""
    return Item.objects.filter(ticket=OuterRef("ticket"), round__kind=Round.Kind.CHALLENGE, closed_at__isnull=False)


def uncounted_corrections(gold: GoldSet) -> Uncounted:
    tickets: list[Unaided] = []
    unreviewed = 0
    for challenge in challenges(gold.project).filter(started_at__lt=gold.frozen_at):
        if challenge.design["split"] == TEST:
            before = challenged_set(challenge)
            waiting = _unreviewed(gold, before).count()
            if found := list(_unaided(gold, challenge, before, whole=not waiting)):
                tickets += found
                unreviewed = max(unreviewed, waiting)
    return Uncounted(tickets, unreviewed)


def _unreviewed(gold: GoldSet, before: GoldSet) -> QuerySet[GoldTicket]:
    shared = gold.tickets.filter(split=TEST, ticket__in=before.tickets.values("ticket"))
    labeled_anew = Q(item__round__number__gt=0, item__closed_at__gt=before.frozen_at)
    waiting = shared.filter(~Exists(reviews().filter(closed_at__lte=gold.frozen_at)), ~labeled_anew)
    return waiting.exclude(pk__in=erased_in(gold).values("pk"))


def _unaided(gold: GoldSet, challenge: Round, before: GoldSet, *, whole: bool) -> Iterator[Unaided]:
    reviewed = challenge.items.filter(closed_at__lte=gold.frozen_at).values("ticket")
    copies = gold.tickets.filter(~Q(item__round__number__gt=challenge.number), split=TEST, ticket__in=reviewed)
    if whole:
        copies = copies.exclude(item__round=challenge, source=Status.AGREED)
    history, fields = card_history(gold.project).until(gold.card.number), ("ticket", "labels", "source", "several")
    stood = before.tickets.filter(ticket__in=copies.values("ticket")).values_list(*fields)
    earlier = {ticket: rest for ticket, *rest in sql.raw_rows(stood)}
    votes = _first_votes(challenge, copies, history) if whole else {}
    for key, ticket, *now in sql.raw_rows(copies.values_list("key", *fields)):
        given, source, several = now if whole else earlier[ticket]
        labels = orjson.loads(now[0])
        old = history.translate(Vote({}, orjson.loads(earlier[ticket][0])), before.card_id).labels
        unaided = labels | upheld(old, votes.get(ticket, []), challenge.overlap)
        if unaided != labels or [given, source, several] != now:
            yield Unaided(key, unaided, source, orjson.loads(several))


def _first_votes(challenge: Round, copies: QuerySet[GoldTicket], history: CardHistory) -> dict[int, list[Vote]]:
    """A tie-break is a lead's choice too, since they pick the tickets that get one."""
    first = Judgment.objects.filter(round=challenge, tiebreak=False, item__ticket__in=copies.values("ticket"))
    votes = defaultdict(list)
    for ticket, card, issues, labels in first.values_list("item__ticket", "card", "issues", "labels"):
        votes[ticket].append(history.translate(Vote(issues, labels), card))
    return votes

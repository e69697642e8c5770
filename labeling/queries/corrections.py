"""Which of a challenge's corrections may count toward a PASS.

A candidate's errors that go to fresh judges can only turn into hits, while its hits on wrong labels stay unseen. So
corrections count once the whole test has been reviewed. Even then a lead's decision does not: leads know the answers.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import orjson
from django.db.models import QuerySet

from labeling.card_history import CardHistory
from labeling.goldset.digest import TEST
from labeling.models import ErasedTicket, GoldSet, Item, Judgment, Round
from labeling.queries.cards import card_history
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


class _Copy(NamedTuple):
    key: str
    labels: str  # as canonical JSON
    source: str
    several: str  # as canonical JSON
    item: int | None


def challenges(project: Project) -> QuerySet[Round]:
    return project.rounds.filter(kind=Round.Kind.CHALLENGE).order_by("number")


def challenged_set(challenge: Round) -> GoldSet:
    return GoldSet.objects.select_related("card").get(project=challenge.project_id, number=challenge.design["gold_set"])


def uncounted_corrections(gold: GoldSet) -> Uncounted:
    """The tables are read one by one and joined here. PostgreSQL takes a new set for empty, and would nest loops."""
    started = challenges(gold.project).filter(started_at__lt=gold.frozen_at)
    of_test = [each for each in started if each.design["split"] == TEST]
    if not of_test:
        return Uncounted([], 0)
    history, now = card_history(gold.project).until(gold.card.number), _test_of(gold)
    closed = Item.objects.filter(closed_at__lte=gold.frozen_at)
    reviewed = {each.pk: dict(sql.raw_rows(closed.filter(round=each).values_list("ticket", "pk"))) for each in of_test}
    pending = now.keys() - erased_ids(gold.project) - {ticket for items in reviewed.values() for ticket in items}
    tickets, unreviewed = [], 0
    for challenge in of_test:
        before = challenged_set(challenge)
        stood = _test_of(before)
        since = closed.filter(round__in=gold.project.rounds.filter(number__gt=0), closed_at__gt=before.frozen_at)
        anew = dict(sql.raw_rows(since.values_list("pk", "round")))
        waiting = sum(now[ticket].item not in anew for ticket in pending & stood.keys())
        # A later round, such as one for a change to the card, has taken the challenge's place for its tickets.
        items = {
            t: i for t, i in reviewed[challenge.pk].items() if t in now and anew.get(now[t].item, 0) <= challenge.pk
        }
        if not waiting:
            items = {t: i for t, i in items.items() if (now[t].item, now[t].source) != (i, Status.AGREED)}
        votes = {} if waiting else _first_votes(items.values(), history)
        for ticket, item in items.items():
            old = history.translate(Vote({}, orjson.loads(stood[ticket].labels)), before.card_id).labels
            labels = upheld(old, votes.get(item, []), challenge.overlap)
            if found := _unaided(now[ticket], labels, stood[ticket] if waiting else now[ticket]):
                tickets.append(found)
                unreviewed = max(unreviewed, waiting)
    return Uncounted(tickets, unreviewed)


def _unaided(frozen: _Copy, labels: Labels, kept: _Copy) -> Unaided | None:
    """With these labels and the source and issues of `kept`, unless that is how it was frozen."""
    given = orjson.loads(frozen.labels)
    if (given | labels, kept.source, kept.several) == (given, frozen.source, frozen.several):
        return None
    return Unaided(frozen.key, given | labels, kept.source, orjson.loads(kept.several))


def erased_ids(project: Project) -> set[int]:
    return set(ErasedTicket.objects.filter(erasure__project=project).values_list("ticket", flat=True))


def _test_of(gold: GoldSet) -> dict[int, _Copy]:
    rows = sql.raw_rows(gold.tickets.filter(split=TEST).values_list("ticket", *_Copy._fields))
    return {row[0]: _Copy(*row[1:]) for row in rows}


def _first_votes(items: Iterable[int], history: CardHistory) -> dict[int, list[Vote]]:
    """A tie-break is a lead's choice too, since they pick the tickets that get one."""
    votes = defaultdict(list)
    for batch in sql.batches(items):
        first = Judgment.objects.filter(item__in=sql.listed(batch), tiebreak=False)
        for item, card, issues, labels in first.values_list("item", "card", "issues", "labels"):
            votes[item].append(history.translate(Vote(issues, labels), card))
    return votes

"""A project's first blind judgments, loaded as arrays for the agreement statistics."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import orjson
from django.db.models import Count, QuerySet

from labeling.card import Card, Question
from labeling.card_history import CardHistory
from labeling.models import Judgment
from labeling.queries.cards import card_history, current_card
from labeling.settling import Vote
from labeling.stats.grouping import Ints
from labeling.stats.ratings import Ratings
from workspace import sql
from workspace.errors import NotFound
from workspace.models import Project

T = TypeVar("T", bound=Hashable)

POOLED = 0


@dataclass(frozen=True)
class Scope:
    """Judgments under different versions of the card are pooled only when `version` says POOLED."""

    version: int | None = None  # by default the newest under which two people judged a ticket
    round: int | None = None


@dataclass(frozen=True)
class Judged:
    card: Card
    version: int
    versions: list[int]  # all that have judgments
    judgments: QuerySet[Judgment]
    people: list[str]
    votes: list[Vote]  # the distinct answers
    item: Ints  # these three have an entry for each judgment
    person: Ints
    vote: Ints

    def answered(self, question: Question) -> Ints:
        """The judgments that gave the question a label."""
        return np.flatnonzero(np.array([question.key in v.labels for v in self.votes], dtype=bool)[self.vote])

    def ratings(self, question: Question) -> Ratings:
        codes = {key: code for code, key in enumerate(question.titles)}
        labels = np.array([codes.get(v.labels.get(question.key, ""), -1) for v in self.votes], dtype=np.int64)
        rows = self.answered(question)
        ordinal = question.scale == "ordinal"
        return Ratings(self.item[rows], self.person[rows], labels[self.vote[rows]], len(codes), ordinal)


def load_judged(project: Project, scope: Scope) -> Judged:
    current_card(project)
    history = card_history(project)
    rounds = project.rounds.all() if scope.round is None else project.rounds.filter(number=scope.round)
    # A tie-break is only asked for after a dispute, so counting it would flatter the figures.
    first = Judgment.objects.filter(
        round__in=list(rounds.values_list("pk", flat=True)), tiebreak=False, item__closed_at__isnull=False
    )
    ids = {number: edition.id for number, edition in enumerate(history.editions, 1)}
    versions = [number for number, pk in ids.items() if len(ids) == 1 or first.filter(card=pk).exists()]
    version = _newest_shared(first, ids, versions) if scope.version is None else scope.version
    if version != POOLED:
        if version not in ids:
            raise NotFound(f"The card has no version {version}.")
        first, history = first.filter(card=ids[version]), CardHistory(history.editions[:version])

    rows = sql.raw_rows(first.values_list("item", "rater", "card", "issues", "labels"))
    people, person = coded([row[1] for row in rows])
    answers, vote = coded([row[2:] for row in rows])
    votes = [history.translate(Vote(orjson.loads(i), orjson.loads(given)), card) for card, i, given in answers]
    item = np.array([row[0] for row in rows], dtype=np.int64)
    return Judged(history.latest.card, version, versions, first, people, votes, item, person, vote)


def _newest_shared(judgments: QuerySet[Judgment], ids: dict[int, int], versions: list[int]) -> int:
    for number in reversed(versions[1:]):
        if judgments.filter(card=ids[number]).values("item").annotate(n=Count("pk")).filter(n__gt=1).exists():
            return number
    return versions[0] if versions else len(ids)


def coded(values: Sequence[T]) -> tuple[list[T], Ints]:
    """The distinct values in order, and each value's position among them."""
    distinct: list[Any] = list(set(values))
    distinct.sort()
    positions = {value: position for position, value in enumerate(distinct)}
    return distinct, np.fromiter(map(positions.__getitem__, values), dtype=np.int64, count=len(values))

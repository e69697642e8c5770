"""Which judgments count in agreement, and the tickets behind one of its counts."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, QuerySet

from labeling.card_history import CardHistory
from labeling.models import Judgment, Round
from labeling.queries.cards import answers_where, card_history, current_card
from workspace.errors import NotFound
from workspace.models import Project

POOLED = 0


@dataclass(frozen=True)
class Scope:
    """Judgments under different versions of the card are pooled only when `version` says POOLED."""

    version: int | None = None  # by default the newest under which two people judged a ticket
    round: int | None = None


@dataclass(frozen=True)
class Pair:
    """Two labels of one question. With `first == second`: that label, given by two people."""

    question: str
    first: str
    second: str


class InScope(NamedTuple):
    judgments: QuerySet[Judgment]
    history: CardHistory  # up to the card in whose terms they are read
    version: int
    versions: list[int]  # all that have judgments


def first_judgments(project: Project, scope: Scope) -> InScope:
    current_card(project)
    history = card_history(project)
    # A challenge holds a candidate's errors, which are harder than most tickets. It counts only when asked for.
    usual = project.rounds.exclude(kind=Round.Kind.CHALLENGE)
    rounds = usual if scope.round is None else project.rounds.filter(number=scope.round)
    # A tie-break is only asked for after a dispute, so counting it would flatter the figures.
    first = Judgment.objects.filter(
        round__in=list(rounds.values_list("pk", flat=True)), tiebreak=False, item__closed_at__isnull=False
    )
    ids = {number: edition.id for number, edition in enumerate(history.editions, 1)}
    versions = [number for number, pk in ids.items() if len(ids) == 1 or first.filter(card=pk).exists()]
    version = _newest_shared(first, ids, versions) if scope.version is None else scope.version
    if version == POOLED:
        return InScope(first, history, version, versions)
    if version not in ids:
        raise NotFound(f"The card has no version {version}.")
    return InScope(first.filter(card=ids[version]), history.until(version), version, versions)


def _newest_shared(judgments: QuerySet[Judgment], ids: dict[int, int], versions: list[int]) -> int:
    for number in reversed(versions[1:]):
        if judgments.filter(card=ids[number]).values("item").annotate(n=Count("pk")).filter(n__gt=1).exists():
            return number
    return versions[0] if versions else len(ids)


def confusing(judgments: QuerySet[Judgment], history: CardHistory, pair: Pair) -> QuerySet[Judgment]:
    """Those that gave the pair's first label where another of them gave its second."""

    def giving(label: str) -> QuerySet[Judgment]:
        return answers_where(judgments, history, lambda vote: vote.labels.get(pair.question) == label)

    return giving(pair.first).filter(
        Exists(giving(pair.second).filter(item=OuterRef("item")).exclude(pk=OuterRef("pk")))
    )

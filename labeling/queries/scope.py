"""Which judgments count in agreement."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from labeling.card_history import CardHistory
from labeling.models import Judgment, Round
from labeling.queries.cards import card_history, current_card
from labeling.queries.kept_rows import Rows, kept_rows
from labeling.stats.grouping import renumber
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
    pooled: QuerySet[Judgment]  # under any version


def first_judgments(project: Project, scope: Scope) -> InScope:
    current_card(project)
    history = card_history(project)
    # A challenge holds a candidate's errors, which are harder than most tickets. It counts only when asked for.
    usual = project.rounds.exclude(kind=Round.Kind.CHALLENGE)
    rounds = usual if scope.round is None else project.rounds.filter(number=scope.round)
    # A tie-break is only asked for after a dispute, so counting it would flatter the figures.
    # Asked through the item, SQLite finds a few items' judgments without reading the round's.
    first = Judgment.objects.filter(
        item__round__in=list(rounds.values_list("pk", flat=True)), tiebreak=False, item__closed_at__isnull=False
    )
    ids = {number: edition.id for number, edition in enumerate(history.editions, 1)}
    versions, shared = _versions(answers_given(project, first), ids) if len(ids) > 1 else ([1], [])
    version = max(shared, default=min(versions, default=len(ids))) if scope.version is None else scope.version
    if version == POOLED:
        return InScope(first, history, version, versions, first)
    if version not in ids:
        raise NotFound(f"The card has no version {version}.")
    return InScope(first.filter(card=ids[version]), history.until(version), version, versions, first)


def answers_given(project: Project, judgments: QuerySet[Judgment]) -> Rows:
    return kept_rows(project, judgments, "card", "issues", "labels", "rater")


def given_under(card: int, answers: Rows) -> NDArray[np.bool_]:
    return np.array([value[0] == card for value in answers.values], bool)[answers.value]


def _versions(answers: Rows, ids: dict[int, int]) -> tuple[list[int], list[int]]:
    """Those that have judgments, and those under which two people judged a ticket."""
    items = {number: answers.key[given_under(pk, answers)] for number, pk in ids.items()}
    used = [number for number in ids if len(items[number])]
    return used, [number for number in used if len(renumber(items[number])[0]) < len(items[number])]

"""All that a labeler may read. Nothing here selects a result, a hidden column or another person's judgment."""

from dataclasses import dataclass
from datetime import datetime
from statistics import median
from typing import Any, Literal

import orjson
from django.db.models import QuerySet
from django.utils import timezone

from labeling.card import Card
from labeling.models import Judgment, Labeler
from labeling.settling import Issues, Labels
from workspace import sql
from workspace.models import Project, User

Work = Literal["open", "held", "paused", "card_changed", "finished"]

_JUDGMENTS_FOR_PACE = 50


@dataclass(frozen=True)
class BlindTicket:
    """Even the ticket's id stays out: one such as SEC-104 would give the answer away."""

    subject: str
    text: str
    columns: dict[str, str]
    flag: Literal["empty", "too_long"] | None

    @classmethod
    def of(cls, subject: str, text: str, columns: dict[str, str], shown: list[str], card: Card) -> "BlindTicket":
        longest = card.out_of_scope.max_characters
        flag: Literal["empty", "too_long"] | None = None
        if not (subject.strip() or text.strip()):
            flag = "empty"
        elif longest and len(subject) + len(text) > longest:
            flag = "too_long"
        return cls(subject, text, {name: columns[name] for name in shown if name in columns}, flag)


@dataclass(frozen=True)
class Lease:
    id: int
    ticket: BlindTicket


@dataclass(frozen=True)
class Desk:
    """What is in front of one labeler. With no assignments, `work` says why."""

    assignments: list[Lease]
    work: Work
    card: int


@dataclass(frozen=True)
class OwnJudgment:
    id: int  # of the assignment
    ticket: BlindTicket
    answers: Issues
    labels: Labels
    unsure: bool
    reason: str
    note: str
    card: int
    at: datetime


@dataclass(frozen=True)
class Progress:
    judged: int
    today: int
    median_seconds: float | None


def shown_columns(project: Project) -> list[str]:
    query = "SELECT name FROM labeling_column WHERE project_id = %s AND shown ORDER BY id"
    return [name for (name,) in sql.run(query, project.pk)]


def leases(project: Project, user: User, card: Card) -> list[Lease]:
    rows = sql.run(
        """SELECT a.id, t.subject, t.text, t.columns FROM labeling_assignment a
           JOIN labeling_item i ON i.id = a.item_id
           JOIN labeling_round r ON r.id = i.round_id
           JOIN labeling_ticket t ON t.id = i.ticket_id
           WHERE a.project_id = %s AND a.user_id = %s AND a.expires_at IS NOT NULL AND a.state = 'leased'
             AND NOT r.paused""",
        project.pk,
        user.pk,
    )
    shown = shown_columns(project) if any(columns != "{}" for *_, columns in rows) else []
    return [
        Lease(pk, BlindTicket.of(subject, text, orjson.loads(columns), shown, card))
        for pk, subject, text, columns in sorted(rows)
    ]


def _judgments_of(project: Project, user: User) -> QuerySet[Judgment]:
    # Imported raters are names in a file, whoever happens to share one.
    rounds = project.rounds.filter(number__gt=0).values("pk")
    return Judgment.objects.filter(round__in=rounds, rater=user.username).order_by("-pk")


def own_judgments(project: Project, user: User, card: Card, limit: int) -> list[OwnJudgment]:
    """The newest first."""
    shown = shown_columns(project)
    ticket = ("item__ticket__subject", "item__ticket__text", "item__ticket__columns")
    answer = ("issues", "labels", "unsure", "reason", "note", "card__number", "at")
    own = _judgments_of(project, user).filter(item__assignments__user=user)
    rows: list[Any] = list(own.values_list("item__assignments", *ticket, *answer)[:limit])
    return [
        OwnJudgment(pk, BlindTicket.of(subject, text, columns, shown, card), *given)
        for pk, subject, text, columns, *given in rows
    ]


def own_progress(project: Project, user: User) -> Progress:
    own = _judgments_of(project, user)
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    recent = [s for s in own.values_list("seconds", flat=True)[:_JUDGMENTS_FOR_PACE] if s is not None]
    return Progress(own.count(), own.filter(at__gte=midnight).count(), median(recent) if recent else None)


def has_judged(project: Project, user: User) -> bool:
    return _judgments_of(project, user).exists()


def acknowledged_card(project: Project, user: User) -> int | None:
    """The last version that they labeled under or acknowledged. None for someone who has judged nothing."""
    numbers = Labeler.objects.filter(project=project, user=user).values_list("card_number", flat=True)
    return numbers.first() if has_judged(project, user) else None

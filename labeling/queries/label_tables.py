"""The tables of raw judgments and of disputes. They show a lead no more than a ticket's own page does."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import orjson
from django.db.models import Q, QuerySet

from labeling.models import Judgment, Ticket
from labeling.queries.cards import current_card
from labeling.queries.disputes import conflicting_twins
from labeling.queries.items import votes_on
from labeling.queries.tickets import BEING_LABELED
from labeling.settling import DISPUTED, SETTLED, Status
from workspace import sql
from workspace.models import Project
from workspace.tables.write import Cell

Rows = Iterator[list[Cell]]


@dataclass(frozen=True)
class LabelTable:
    title: str
    about: str
    header: tuple[str, ...]
    tickets: Callable[[Project], QuerySet[Ticket]]
    rows: Callable[[Project, QuerySet[Ticket]], Rows]  # of a batch of those tickets


def closed_tickets(project: Project) -> QuerySet[Ticket]:
    return project.tickets.filter(~BEING_LABELED, result__isnull=False)


def _judged(project: Project) -> QuerySet[Ticket]:
    return closed_tickets(project).filter(pk__in=Judgment.objects.filter(round__project=project).values("item__ticket"))


def _judgment_rows(project: Project, tickets: QuerySet[Ticket]) -> Rows:
    """Whoever reads this may yet adjudicate, so until a ticket is settled nothing tells who said what, or when."""
    standing = {
        pk: rest for pk, *rest in sql.raw_rows(tickets.order_by("pk").values_list("pk", "key", "result__status"))
    }
    judgments = Judgment.objects.filter(item__ticket__in=sql.listed(standing), item__closed_at__isnull=False)
    fields = ("item__ticket", "labels", "issues", "rater", "seconds", "at")
    remarks = ("unsure", "reason", "note", "tiebreak", "round__number", "card__number")
    stored = sql.raw_rows(judgments.order_by("pk").values_list(*fields, *remarks))
    by_ticket: dict[int, list[list[Cell]]] = defaultdict(list)
    answers, spelled = cache(_answers), cache(sql.spelled)
    for ticket, labels, issues, rater, seconds, at, *said in stored:
        key, status = standing[ticket]
        who, *when = (rater, seconds, spelled(at)) if status in SETTLED else (None, None, None)
        for answer in answers(labels, issues):
            by_ticket[ticket].append([key, who, *answer, *said, *when, status])
    for ticket, (_, status) in standing.items():
        yield from by_ticket[ticket] if status in SETTLED else sorted(by_ticket[ticket], key=repr)


def _answers(labels: str, issues: str) -> list[tuple[Cell, Cell, Cell]]:
    """Someone who is unsure may have answered no question."""
    marked = orjson.loads(issues)
    given = orjson.loads(labels).items() or [(None, None)]
    return [(question, label, tuple(marked.get(question, ()))) for question, label in given]


def _disputed(project: Project) -> QuerySet[Ticket]:
    twins = Q(fingerprint__in=conflicting_twins(project).values("fingerprint"), result__status__in=SETTLED)
    return closed_tickets(project).filter(Q(result__status__in=DISPUTED) | Q(result__status=Status.ADJUDICATED) | twins)


def _dispute_rows(project: Project, tickets: QuerySet[Ticket]) -> Rows:
    decision = (f"result__decision__{field}" for field in ("cause", "lead__username", "note"))
    fields = ("result__item", "result__status", "result__labels", "key", "subject", "text", *decision)
    rows, version = sql.raw_rows(tickets.order_by("pk").values_list(*fields)), current_card(project)
    items = [item for item, *_ in rows if item]
    votes = votes_on(project, version, items) if items else {}
    for item, status, stored, key, subject, text, *decided in rows:
        labels = orjson.loads(stored)
        for question in (each.key for each in version.card.questions):
            given = sorted(vote.labels[question] for vote in votes.get(item, ()) if question in vote.labels)
            label = labels.get(question) if status in SETTLED else None
            yield [key, subject, text, question, tuple(given), status, label, *decided]


TABLES = {
    "judgments": LabelTable(
        "Raw judgments",
        "Each person's answer to each question, as it was given. Names and times are there once a ticket is settled.",
        (
            *("id", "rater", "question", "label", "issues", "unsure", "reason", "note", "tie_break", "round"),
            *("card_version", "seconds", "at", "standing"),
        ),
        _judged,
        _judgment_rows,
    ),
    "disputes": LabelTable(
        "Disputes",
        "Open and decided disputes, with the text, the labels that were given, and the decision.",
        ("id", "subject", "text", "question", "given", "standing", "label", "cause", "decided_by", "note"),
        _disputed,
        _dispute_rows,
    ),
}

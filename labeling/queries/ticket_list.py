"""Tickets as a lead may see them: results once labeling has closed, hidden columns once they are settled."""

from dataclasses import dataclass, field
from datetime import date, datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from labeling.blind import shown_columns
from labeling.card import Card
from labeling.models import GoldTicket, Item, Ticket
from labeling.queries.cards import latest_card
from labeling.queries.judged import confusing, load_judged
from labeling.queries.scope import POOLED, Pair, Scope
from labeling.queries.tickets import BEING_LABELED, STANDINGS, containing, created_between, having
from labeling.settling import DISPUTED, SETTLED, Labels, Status
from workspace import sql
from workspace.models import Project

_NEAREST = 10_000
_FEW = 1_000


@dataclass(frozen=True)
class TicketFilter:
    words: str = ""
    standing: str = ""
    label: tuple[str, str] | None = None
    column: str = ""
    value: str = ""
    first_day: date | None = None
    last_day: date | None = None
    pair: Pair | None = None
    scope: Scope | None = None  # of the judgments in which the pair is sought
    frozen: QuerySet[GoldTicket] | None = None


@dataclass(frozen=True)
class TicketRow:
    id: int
    key: str
    subject: str
    text: str
    created: datetime | None
    columns: list[tuple[str, str]]
    standing: str
    closed: bool = False  # it has a result, and nobody is labeling it
    settled: bool = False
    disputed: bool = False
    labels: tuple[str, ...] = ()
    label_keys: Labels = field(default_factory=dict)

    @property
    def short_key(self) -> str:
        return _clipped(self.key, 16)

    @property
    def short_label(self) -> str:
        return _clipped(", ".join(self.labels), 40)

    @property
    def tone(self) -> str:
        return "good" if self.settled else "warn" if self.disputed else ""


def _clipped(text: str, longest: int) -> str:
    """Django's filter walks a text character by character, which was a tenth of the list's time."""
    return text if len(text) <= longest else text[: longest - 1] + "…"


def matching(project: Project, chosen: TicketFilter) -> QuerySet[Ticket]:
    """A match tells as much as a cell would, so a filter obeys the same rule."""
    settled = STANDINGS["settled"][1]
    conditions = [containing(chosen.words), created_between(chosen.first_day, chosen.last_day)]
    if chosen.standing:
        conditions.append(STANDINGS[chosen.standing][1])
    if chosen.label:
        conditions += settled, having("result__labels", *chosen.label)
    if chosen.column:
        conditions.append(having("columns", chosen.column, chosen.value))
        conditions.append(Q() if chosen.column in shown_columns(project) else settled)
    if chosen.pair:
        judged = load_judged(project, chosen.scope or Scope(POOLED))
        items = Item.objects.filter(pk__in=confusing(judged.item, judged.vote, judged.votes, chosen.pair))
        conditions += Q(~BEING_LABELED), Q(pk__in=items.values("ticket"))
    if chosen.frozen is not None:
        conditions += Q(~BEING_LABELED), _copied_in(chosen.frozen)
    return project.tickets.filter(*conditions)


def _copied_in(frozen: QuerySet[GoldTicket]) -> Q:
    """A few are listed. Of many, the nearest tickets fill a page before the list could be made."""
    few = list(frozen.values_list("ticket", flat=True)[:_FEW])
    return Q(pk__in=sql.listed(few)) if len(few) < _FEW else Q(Exists(frozen.filter(ticket=OuterRef("pk"))))


def first_ids(project: Project, found: QuerySet[Ticket], after: int, count: int) -> list[int]:
    """Looks at the nearest tickets first. They usually fill a page, and PostgreSQL would read all."""
    ids = found.order_by("pk").values_list("pk", flat=True)
    # Asked for the least id, PostgreSQL would read through other projects' tickets to reach it.
    following = "SELECT project_id, id FROM labeling_ticket WHERE (project_id, id) > (%s, %s) ORDER BY 1, 2 LIMIT 1"
    first = dict(sql.run(following, project.pk, after)).get(project.pk)
    if first is None:
        return []
    edge = first + _NEAREST
    near = list(ids.filter(pk__range=(first, edge))[:count])
    return near if len(near) == count else near + list(ids.filter(pk__gt=edge)[: count - len(near)])


def label_titles(card: Card, labels: Labels) -> tuple[str, ...]:
    return tuple(q.titles.get(labels[q.key], labels[q.key]) for q in card.questions if q.key in labels)


def describe_tickets(project: Project, tickets: QuerySet[Ticket]) -> list[TicketRow]:
    version, shown = latest_card(project), shown_columns(project)
    fields = ("pk", "key", "subject", "text", "created", "columns", "result__status", "result__labels")
    rows = []
    for pk, key, subject, text, created, columns, status, labels, being_labeled in tickets.order_by("pk").values_list(
        *fields, BEING_LABELED
    ):
        closed = status is not None and not being_labeled
        settled = closed and status in SETTLED
        waiting = STANDINGS["labeling" if being_labeled else "unlabeled"][0]
        rows.append(
            TicketRow(
                *(pk, key, subject, text, created),
                columns=[(name, value) for name, value in columns.items() if settled or name in shown],
                standing=Status(status).title if closed else waiting,
                closed=closed,
                settled=settled,
                disputed=closed and status in DISPUTED,
                labels=label_titles(version.card, labels) if settled and version else (),
                label_keys=labels if settled else {},
            )
        )
    return rows

"""How a ticket came by its labels: judgments, decisions and the gold sets that hold it."""

from dataclasses import dataclass
from datetime import datetime

from labeling.card import Card
from labeling.models import Judgment, SilverLabel, Ticket
from labeling.models.rounds import Answer
from labeling.queries.ticket_list import TicketRow, label_titles
from labeling.settling import Issues, Status


@dataclass(frozen=True)
class Step:
    what: str
    labels: tuple[str, ...]
    issues: tuple[str, ...] = ()  # where more than one was marked
    who: str = ""
    at: datetime | None = None
    remarks: tuple[str, ...] = ()
    note: str = ""
    gold_set: int | None = None


def lineage(ticket: Ticket, row: TicketRow) -> list[Step]:
    """Names and times show only once the ticket is settled, since whoever reads this may yet adjudicate it."""
    if not row.closed:
        return []
    judgments = Judgment.objects.filter(item__ticket=ticket, item__closed_at__isnull=False)
    steps = []
    for judgment in judgments.select_related("card", "round").prefetch_related("revisions__card"):
        what = f"Judged in round {judgment.round.number}" if judgment.round.number else "Imported judgment"
        who = judgment.rater if row.settled else ""
        steps.append(_judged(judgment, what + ", as a tie-break" * judgment.tiebreak, who))
        if row.settled:
            steps += [_judged(old, f"{what}, later corrected", who) for old in judgment.revisions.all()]
    steps.sort(key=lambda step: step.at if step.at else repr(step))
    if row.settled:
        steps[:0] = map(_imported, ticket.silver_labels.select_related("card").order_by("pk"))
    for decision in ticket.decisions.select_related("card", "lead").order_by("pk"):
        card = decision.card.card
        remarks = (decision.get_cause_display(), *["had labeled it"] * decision.own)
        what, marked = "Audited" if decision.audit else "Decided", _several(card, decision.issues)
        labels = label_titles(card, decision.labels)
        steps.append(Step(what, labels, marked, decision.lead.username, decision.at, remarks, decision.note))
    copies = ticket.frozen.filter(gold_set__frozen_at__isnull=False).select_related("gold_set__card")
    for copy in copies.order_by("gold_set__number"):
        gold = copy.gold_set
        labels, what = label_titles(gold.card.card, copy.labels), f"Frozen in {gold.name}"
        kept = (copy.split, Status(copy.source).title)
        steps.append(Step(what, labels, at=gold.frozen_at, remarks=kept, gold_set=gold.number))
    return steps


def _imported(silver: SilverLabel) -> Step:
    return Step(Status(silver.source).title, label_titles(silver.card.card, {silver.question: silver.label}))


def _judged(answer: Answer, what: str, who: str) -> Step:
    card = answer.card.card
    remarks = tuple(filter(None, [f"card version {answer.card.number}", "unsure" * answer.unsure, answer.reason]))
    marked, at = _several(card, answer.issues), answer.at if who else None
    return Step(what, label_titles(card, answer.labels), marked, who, at, remarks, answer.note)


def _several(card: Card, issues: Issues) -> tuple[str, ...]:
    marked = [(question, issues.get(question.key, [])) for question in card.questions]
    return tuple(question.titles[key] for question, keys in marked if len(keys) > 1 for key in keys)

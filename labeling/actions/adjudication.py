"""A lead's work on disputes: seeing them, deciding them, asking for another judgment, and audits."""

from dataclasses import dataclass
from typing import Annotated

from django.db.models import F
from django.utils import timezone
from pydantic import Field

from labeling.actions.exposure import expose
from labeling.actions.judgments import LONGEST_NOTE
from labeling.card_history import CardHistory
from labeling.models import Assignment, Decision, Item, Result, Ticket
from labeling.queries import disputes
from labeling.queries.cards import card_history, current_card
from labeling.queries.dispute_summary import count_open_disputes
from labeling.queries.disputes import Case
from labeling.queries.scope import Pair
from labeling.queries.tickets import BEING_LABELED
from labeling.results import store_results
from labeling.settling import SETTLED, Issues, Labels, NewResult, Standing, Status, Vote, decided, several_issues
from labeling.stats.sampling import new_seed, shuffled
from workspace import sql
from workspace.access import LEADS, Actor, audit, writing
from workspace.errors import Conflict, Forbidden, Invalid, NotFound
from workspace.models import Project, User
from workspace.text import typed_text

CASES_AT_ONCE = 4


@dataclass(frozen=True)
class Selection:
    after: int = 0  # the id of the last case already taken
    pair: Pair | None = None
    identical: bool = False  # identical texts with different labels, in place of the open disputes
    ticket: Annotated[int, Field(ge=0, lt=2**63)] | None = None  # this one alone, even if it is settled


@dataclass(frozen=True)
class Docket:
    cases: list[Case]
    waiting: int  # for this lead, including these
    for_other_leads: int
    card: int


@dataclass(frozen=True)
class Ruling:
    version: int  # of the result that the lead saw
    answers: Issues
    cause: str
    note: str = ""
    identical: bool = False


def open_docket(lead: User, project: Project, selection: Selection) -> Docket:
    """The next few disputes, which the lead is from now on taken to have seen."""
    after, pair, identical, ticket = selection.after, selection.pair, selection.identical, selection.ticket
    with writing(lead, project, LEADS):
        if ticket is not None:
            chosen = project.tickets.filter(~BEING_LABELED, pk=ticket, result__isnull=False)
        else:
            chosen = disputes.conflicting_twins(project) if identical else disputes.open_disputes(project)
        if pair:
            chosen = chosen.filter(disputes.disputed_between(project, pair))
        mine = chosen.exclude(disputes.for_another_lead(project, lead))
        tickets = list(mine.filter(pk__gt=after).select_related("result").order_by("pk")[:CASES_AT_ONCE])
        if identical:
            expose(
                lead, project, project.tickets.filter(~BEING_LABELED, fingerprint__in=[t.fingerprint for t in tickets])
            )
        else:
            expose(lead, project, [t.pk for t in tickets])
        cases, card = disputes.describe_cases(project, lead, tickets, identical), current_card(project).number
    # Labelers need not wait for the counts.
    if pair or identical or ticket is not None:
        total = chosen.count()
        others = total - mine.count()
    else:
        statuses, others = count_open_disputes(project, lead)
        total = statuses.total()
    return Docket(cases, total - others, others, card)


def decide(lead: User, project: Project, ticket_id: int, ruling: Ruling) -> Labels:
    with writing(lead, project, LEADS):
        version = current_card(project)
        labels = version.card.derive(ruling.answers)
        issues = {key: sorted(set(marked)) for key, marked in ruling.answers.items()}
        note = typed_text(ruling.note, "a note", LONGEST_NOTE)
        ticket = _closed_ticket(project, ticket_id)
        tickets = list(disputes.twins_of(ticket)) if ruling.identical else [ticket]
        if ticket not in tickets:
            raise Conflict("This ticket is in dispute by itself, so decide it alone.")
        last = ticket.result.decision
        same = last and (last.lead_id, last.issues, last.cause, last.note) == (lead.pk, issues, ruling.cause, note)
        if same and disputes.case_version(tickets) == ruling.version + len(tickets):  # The request was sent again.
            return labels
        _check_unchanged(tickets, ruling.version)
        if project.tickets.filter(disputes.for_another_lead(project, lead), pk=ticket.pk).exists():
            raise Forbidden("You labeled or challenged this ticket, so another lead decides it.")
        history = card_history(project)
        opinions = disputes.opinions_on(ticket.result.item_id, history)
        given = [t.result.labels for t in tickets] if ruling.identical or not opinions else [o.labels for o in opinions]
        if ticket.result.status == Status.CONTRARY:
            given.append(ticket.result.labels)
        _check_reason(labels, given, ruling.cause, note)
        expose(lead, project, [t.pk for t in tickets])
        for each in tickets:
            old = each.result
            decision = Decision.objects.create(
                ticket=each,
                card=version,
                lead=lead,
                issues=issues,
                labels=labels,
                cause=ruling.cause,
                note=note,
                own=disputes.labeled_by(lead.username, each.pk).exists(),
                audit=old.status == Status.AUDIT,
                replaced=_first_settled(old, history) if old.status in SETTLED else None,
            )
            several = sorted({*old.several, *several_issues([Vote(issues, labels)])})
            standing = decided(version.card, Status.ADJUDICATED, labels, several)
            if old.status in (Status.AUDIT, Status.AGREED) and old.labels == labels:
                standing = Standing(Status.AGREED, labels, old.several)
            store_results(project, [NewResult(each.pk, standing, old.item_id, decision.pk)])
            audit(lead, project, "decided a ticket", ticket=each.pk, cause=ruling.cause)
    return labels


def _first_settled(result: Result, history: CardHistory) -> Labels:
    last = result.decision
    if last is None or last.replaced is None:
        return dict(result.labels)
    return history.translate(Vote({}, last.replaced), last.card_id).labels


def _check_reason(labels: Labels, given: list[Labels], cause: str, note: str) -> None:
    if cause not in Decision.Cause.values:
        raise Invalid(f"Give the cause: {', '.join(Decision.Cause.values)}.")
    for question, label in labels.items():
        chosen = {each[question] for each in given if question in each}
        if chosen and label not in chosen and not note:
            raise Invalid("You are overruling everyone. Say why in the note.")
        if chosen - {label} and cause == Decision.Cause.CONFIRMED:
            raise Invalid("Somebody chose another label. Say whether that was a slip, a gap or an ambiguous ticket.")


def ask_for_another_judgment(lead: User, project: Project, ticket_id: int, version: int) -> None:
    """The ticket goes to someone who has not seen it, like any other, and then comes back."""
    with writing(lead, project, LEADS):
        if project.results.filter(ticket=ticket_id, version=version, item__open=True).exists():
            return  # The request was sent again.
        ticket = _closed_ticket(project, ticket_id)
        _check_unchanged([ticket], version)
        expose(lead, project, [ticket.pk])
        item = ticket.result.item
        if item is None or not disputes.may_take_another_judgment(project, ticket):
            raise Conflict("Nobody is left to give a blind judgment, so the decision is yours.")
        judged = item.assignments.filter(state=Assignment.State.JUDGED).values_list("slot", flat=True)
        slots = {slot for slot in judged if slot}
        # A slot that the round never filled comes first: its judgment is no tie-break, and counts in agreement.
        slot = min(set(range(1, len(slots) + 2)) - slots)
        Item.objects.filter(pk=item.pk).update(open=True, slots=len(slots) + 1)
        item.assignments.create(project=project, slot=slot, state=Assignment.State.LEASED, expires_at=timezone.now())
        audit(lead, project, "asked for another judgment", ticket=ticket.pk)


def draw_audit(actor: Actor, project: Project, size: int) -> int:
    """Sends a random sample of agreed tickets to the leads, who confirm or correct each."""
    with writing(actor, project, LEADS):
        agreed = project.tickets.filter(~BEING_LABELED, result__status=Status.AGREED, result__decision=None)
        pool = dict(sql.raw_rows(agreed.values_list("key", "pk")))
        if size < 1 or not pool:
            raise Conflict("There is no agreed ticket left to audit.")
        seed = new_seed()
        drawn = [pool[key] for key in shuffled(pool, seed)[:size]]
        for batch in sql.batches(drawn):
            project.results.filter(ticket__in=batch).update(status=Status.AUDIT, version=F("version") + 1)
        audit(actor, project, "drew an audit", size=len(drawn), seed=seed)
    return len(drawn)


def _closed_ticket(project: Project, ticket_id: int) -> Ticket:
    ticket = project.tickets.filter(pk=ticket_id, result__isnull=False).select_related("result").first()
    if ticket is None:
        raise NotFound("No such ticket has been labeled.")
    if ticket.items.filter(open=True).exists():
        raise Conflict("This ticket is out for a blind judgment.")
    return ticket


def _check_unchanged(tickets: list[Ticket], version: int) -> None:
    if disputes.case_version(tickets) != version:
        decisions = [ticket.result.decision for ticket in tickets if ticket.result.decision]
        latest = max(decisions, key=lambda decision: decision.pk, default=None)
        who = f"{latest.lead.username} decided this ticket" if latest else "This ticket's result changed"
        raise Conflict(f"{who} after you opened it. Your decision was not stored.")

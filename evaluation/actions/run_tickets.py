"""Showing someone a candidate's answers, ticket by ticket."""

from dataclasses import dataclass

from django.core.paginator import Page, Paginator

from evaluation.models import Run
from evaluation.queries.disclosure import ticket_readers
from evaluation.queries.run_tickets import Scored, ScoredTickets, Selection, scored_tickets
from labeling.actions.exposure import expose
from labeling.models import GoldTicket, Ticket
from labeling.queries.reopened import reopened_keys
from workspace.access import authorize, writing
from workspace.models import User


@dataclass(frozen=True)
class OpenedTickets:
    listed: ScoredTickets
    page: "Page[Scored]"
    rows: list[tuple[GoldTicket, Scored]]
    unsettled: int  # they match, but are being labeled or decided again


def open_tickets(user: User, run: Run, selection: Selection, page: str | None, per_page: int) -> OpenedTickets:
    """One page of tickets, which the user is from now on taken to have seen.

    A ticket that is no longer settled is left out whole: that it matches would already tell the answer.
    """
    project = run.project
    authorize(user, project, ticket_readers(run))
    found = scored_tickets(run, selection)
    frozen = run.gold_set.tickets.filter(split=run.split)
    with writing(user, project, ticket_readers(run)):
        listed = found.without(reopened_keys(run.gold_set, run.split))
        shown = Paginator(listed, per_page).get_page(page)
        named = Ticket.with_staged.filter(project=project, key__in=[each.key for each in shown])  # by its index
        copies = {copy.key: copy for copy in frozen.filter(ticket__in=named)}
        expose(user, project, project.tickets.filter(pk__in=[copy.ticket_id for copy in copies.values()]))
    return OpenedTickets(listed, shown, [(copies[each.key], each) for each in shown], len(found) - len(listed))

"""Showing tickets to a lead."""

from collections.abc import Sequence

from labeling.actions.exposure import expose
from labeling.models import Ticket
from labeling.queries.lineage import Step, lineage
from labeling.queries.ticket_list import TicketRow, describe_tickets
from workspace import sql
from workspace.access import LEADS, writing
from workspace.models import Project, User


def show_tickets(lead: User, project: Project, ids: Sequence[int]) -> list[TicketRow]:
    """Whoever is shown a ticket's result is never offered it to label."""
    with writing(lead, project, LEADS):
        rows = describe_tickets(project, Ticket.with_staged.filter(project=project, pk__in=sql.listed(ids)))
        if closed := [row.id for row in rows if row.closed]:
            expose(lead, project, closed)
    return rows


def show_lineage(lead: User, project: Project, ticket: Ticket) -> tuple[TicketRow, list[Step]]:
    with writing(lead, project, LEADS):  # So that no judgment can appear that was not recorded as seen.
        (row,) = show_tickets(lead, project, [ticket.pk])
        return row, lineage(ticket, row)

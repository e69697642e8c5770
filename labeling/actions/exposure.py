"""Recording who was shown more of a ticket than a labeler sees. They are never offered it to label."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.utils import timezone

from labeling.actions.leases import held_in
from labeling.models import Assignment, Item, Judgment, Ticket
from labeling.queries.tickets import BEING_LABELED
from workspace import sql
from workspace.access import LEADS, Actor, writing
from workspace.models import Project, User


def expose(actor: Actor, project: Project, tickets: QuerySet[Ticket]) -> None:
    """Call it inside `writing`."""
    if isinstance(actor, User):
        # Knowing about one ticket is knowing about every ticket with its text.
        alike = Ticket.with_staged.filter(project=project, fingerprint__in=tickets.values("fingerprint"))
        insert = "INSERT INTO labeling_exposure (ticket_id, user_id) {} ON CONFLICT DO NOTHING"
        sql.raw_rows(alike.values_list("pk", Value(actor.pk)), within=insert)
        closed = Item.objects.filter(ticket__in=tickets.values("pk"), open=False, closed_at__isnull=False)
        news = Q(seen_at=None) | Q(Exists(Judgment.objects.filter(item=OuterRef("pk"), at__gt=OuterRef("seen_at"))))
        closed.filter(news).update(seen_at=timezone.now())
        seen = held_in(project).filter(user=actor, item__ticket__exposures__user=actor)
        seen.update(state=Assignment.State.SKIPPED, expires_at=timezone.now())


@contextmanager
def show_to_lead(lead: User, project: Project, ids: Sequence[int]) -> Iterator[QuerySet[Ticket]]:
    """Read the tickets inside the block, where no result can appear that was not recorded as seen."""
    with writing(lead, project, LEADS):
        tickets = project.tickets.filter(pk__in=ids)
        expose(lead, project, tickets.filter(~BEING_LABELED, result__isnull=False))
        yield tickets

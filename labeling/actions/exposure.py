"""Recording who was shown more of a ticket than a labeler sees. They are never offered it to label."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.utils import timezone

from labeling.actions.leases import held_in
from labeling.models import Assignment, Item, Judgment, Round, Ticket
from labeling.queries.tickets import BEING_LABELED
from workspace import sql
from workspace.access import LEADS, Actor, writing
from workspace.models import Project, User


def expose(actor: Actor, project: Project, tickets: QuerySet[Ticket]) -> None:
    """Call it inside `writing`."""
    if isinstance(actor, User):
        _record(actor.pk, project, tickets.values("fingerprint"))
        closed = Item.objects.filter(ticket__in=tickets.values("pk"), open=False, closed_at__isnull=False)
        news = Q(seen_at=None) | Q(Exists(Judgment.objects.filter(item=OuterRef("pk"), at__gt=OuterRef("seen_at"))))
        closed.filter(news).update(seen_at=timezone.now())
        seen = held_in(project).filter(user=actor, item__ticket__exposures__user=actor)
        seen.update(state=Assignment.State.SKIPPED, expires_at=timezone.now())


def expose_earlier_labelers(project: Project, new: Round) -> None:
    """Bars from a round everyone who has judged one of its texts. Call it inside `writing`."""
    sql.run(
        """WITH earlier AS (
               SELECT i.ticket_id, old.id AS item_id FROM labeling_item i
               JOIN labeling_ticket t ON t.id = i.ticket_id
               JOIN labeling_ticket alike ON alike.project_id = t.project_id AND alike.fingerprint = t.fingerprint
               JOIN labeling_item old ON old.ticket_id = alike.id WHERE i.round_id = %s)
           INSERT INTO labeling_exposure (ticket_id, user_id)
           SELECT ticket_id, a.user_id FROM earlier JOIN labeling_assignment a ON a.item_id = earlier.item_id
           WHERE a.state = 'judged' ON CONFLICT DO NOTHING""",
        new.pk,
    )
    # An imported rater is only a name, but a member of that name is very likely the same person.
    members = {name.casefold(): user for name, user in project.members.values_list("user__username", "user")}
    imported = Judgment.objects.filter(round__project=project, round__number=0)
    texts = new.items.values("ticket__fingerprint")
    for rater in imported.values_list("rater", flat=True).distinct():
        if user := members.get(rater.casefold()):
            rated = imported.filter(rater=rater, item__ticket__fingerprint__in=texts)
            _record(user, project, rated.values("item__ticket__fingerprint"))


def _record(user: int, project: Project, fingerprints: QuerySet[Any, Any]) -> None:
    """Knowing about one ticket is knowing about every ticket with its text."""
    alike = Ticket.with_staged.filter(project=project, fingerprint__in=fingerprints)
    insert = "INSERT INTO labeling_exposure (ticket_id, user_id) {} ON CONFLICT DO NOTHING"
    sql.raw_rows(alike.values_list("pk", Value(user)), within=insert)


@contextmanager
def show_to_lead(lead: User, project: Project, ids: Sequence[int]) -> Iterator[QuerySet[Ticket]]:
    """Read the tickets inside the block, where no result can appear that was not recorded as seen."""
    with writing(lead, project, LEADS):
        tickets = project.tickets.filter(pk__in=ids)
        expose(lead, project, tickets.filter(~BEING_LABELED, result__isnull=False))
        yield tickets

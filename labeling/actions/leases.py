"""Taking tickets to label, and letting go of them."""

from collections.abc import Callable
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from labeling import blind
from labeling.models import Assignment, CardVersion, Item, Labeler
from labeling.queries.cards import current_card
from labeling.queries.items import possible_judges
from labeling.queue import Queue
from labeling.results import close_items
from workspace import sql
from workspace.access import LABELERS, audit, writing
from workspace.errors import Conflict
from workspace.models import Member, Project, Role, User


class Seat(NamedTuple):
    cursor: int
    card_number: int


def take_assignments(user: User, project: Project) -> blind.Desk:
    with writing(user, project, LABELERS) as role:
        current = current_card(project)
        read_desk = fill_desk(user, project, role, current, seat_of(user, project, current))
    return read_desk()


def seat_of(user: User, project: Project, current: CardVersion) -> Seat:
    query = "SELECT cursor, card_number FROM labeling_labeler WHERE project_id = %s AND user_id = %s"
    if found := sql.run(query, project.pk, user.pk):
        return Seat(*found[0])
    Labeler.objects.create(project=project, user=user, card_number=current.number)
    return Seat(0, current.number)


def fill_desk(user: User, project: Project, role: Role, current: CardVersion, seat: Seat) -> Callable[[], blind.Desk]:
    """Call the result once the write has ended. Reading takes no turn, and everyone else waits for this one."""
    if seat.card_number != current.number:
        if blind.has_judged(project, user):
            return lambda: blind.Desk([], "card_changed", current.number)
        Labeler.objects.filter(project=project, user=user).update(card_number=current.number)
    queue = Queue(project, user, role)
    queue.top_up(seat.cursor)

    def read_desk() -> blind.Desk:
        leases = blind.leases(project, user, current.card)
        return blind.Desk(leases, "open" if leases else queue.why_empty(), current.number)

    return read_desk


def acknowledge_card(user: User, project: Project, number: int) -> None:
    with writing(user, project, LABELERS):
        if number != current_card(project).number:
            raise Conflict("The card has changed again. Read the newest version.")
        Labeler.objects.update_or_create(project=project, user=user, defaults={"card_number": number})
        audit(user, project, "acknowledged the card", version=number)


def held_in(project: Project) -> QuerySet[Assignment]:
    return Assignment.objects.filter(project=project, expires_at__isnull=False, state=Assignment.State.LEASED)


def after_member_change(member: Member) -> None:
    """Someone who stops labeling leaves their leases to others. A new role may open rounds behind the cursor."""
    held = held_in(member.project).filter(user=member.user)
    if not member.active or member.role not in LABELERS:
        held.update(expires_at=timezone.now())
    Labeler.objects.filter(project=member.project, user=member.user).update(cursor=0)
    # A dispute that went out for one more judgment returns to the leads once nobody can give it.
    for item in Item.objects.filter(project=member.project, open=True, closed_at__isnull=False):
        if not possible_judges(member.project, item).exists():
            close_items(member.project, current_card(member.project), [(item.pk, item.ticket_id)])

"""Recording who was shown more of a ticket than a labeler sees. They are never offered it to label."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from labeling.models import Judgment, Round, Ticket
from workspace import sql
from workspace.access import Actor
from workspace.models import Project, User

Ids = QuerySet[Any, Any] | RawSQL  # of tickets

# Knowing about one ticket is knowing about every ticket with its text.
_RECORD = """INSERT INTO labeling_exposure (ticket_id, user_id) SELECT id, %s FROM labeling_ticket WHERE project_id = %s
    AND fingerprint IN (SELECT fingerprint FROM labeling_ticket WHERE id IN ({})) ON CONFLICT DO NOTHING"""
_SEEN = """UPDATE labeling_item SET seen_at = %s WHERE NOT open AND closed_at IS NOT NULL AND ticket_id IN ({})
    AND (seen_at IS NULL OR EXISTS (
        SELECT 1 FROM labeling_judgment j WHERE j.item_id = labeling_item.id AND j.at > labeling_item.seen_at))"""
_LET_GO = """UPDATE labeling_assignment SET state = 'skipped', expires_at = %s
    WHERE project_id = %s AND user_id = %s AND expires_at IS NOT NULL AND state = 'leased' AND EXISTS (
        SELECT 1 FROM labeling_item i JOIN labeling_exposure e ON e.ticket_id = i.ticket_id
        WHERE i.id = labeling_assignment.item_id AND e.user_id = labeling_assignment.user_id)"""


def expose(actor: Actor, project: Project, tickets: QuerySet[Ticket] | Iterable[int]) -> None:
    """The judgments that they have had can no longer be corrected. Call it inside `writing`."""
    if isinstance(actor, User):
        shown = tickets.values("pk") if isinstance(tickets, QuerySet) else sql.listed(tickets)
        bar(actor, project, shown)
        _run_on(shown, _SEEN, sql.moment(timezone.now()))


def bar(actor: Actor, project: Project, shown: Ids) -> None:
    """For someone who was shown no judgments but those that stand already. Call it inside `writing`."""
    if isinstance(actor, User):
        _run_on(shown, _RECORD, actor.pk, project.pk)
        sql.run(_LET_GO, timezone.now(), project.pk, actor.pk)


def _run_on(ids: Ids, statement: str, *first: Any) -> None:
    """Plain SQL, because building these statements took a quarter of the ticket list's time."""
    if isinstance(ids, RawSQL):
        sql.run(statement.format(ids.sql), *first, *ids.params)
        return
    with suppress(EmptyResultSet), connection.cursor() as cursor:
        query, params = ids.query.sql_with_params()
        cursor.execute(statement.format(query), [*first, *params])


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
            _run_on(rated.values("item__ticket"), _RECORD, user, project.pk)

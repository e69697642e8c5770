"""Closing items and storing what came of them. Callers hold the project's write lock."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import orjson
from django.db.models import QuerySet
from django.utils import timezone

from labeling.models import Assignment, CardVersion, Exposure, Item
from labeling.queries.cards import card_history
from labeling.settling import Standing, Vote, settle
from workspace import sql
from workspace.fields import canonical
from workspace.models import Project, Role, User

_CHANGING = ("status", "labels", "several", "decided_as", "item_id", "decision_id")


class NewResult(NamedTuple):
    ticket: int
    standing: Standing
    item: int | None = None
    decision: int | None = None


def store_results(project: Project, results: Iterable[NewResult]) -> None:
    for batch in sql.batches(results, 1000):
        values: list[object] = []
        for ticket, (status, labels, several, decided_as), item, decision in batch:
            values += ticket, project.pk, status.value, canonical(labels), canonical(several)
            values += decided_as, item, decision
        rows = sql.marks(len(batch), f"({sql.marks(2 + len(_CHANGING))})")
        sql.run(
            f"""INSERT INTO labeling_result (ticket_id, project_id, {", ".join(_CHANGING)}) VALUES {rows}
                ON CONFLICT (ticket_id) DO UPDATE SET version = labeling_result.version + 1,
                {", ".join(f"{column} = excluded.{column}" for column in _CHANGING)}""",
            *values,
        )


def votes_on(project: Project, current: CardVersion, items: Sequence[int]) -> dict[int, list[Vote]]:
    """The judgments of a batch of items, in terms of the current card."""
    rows = sql.run(
        f"""SELECT item_id, card_id, issues, labels, unsure FROM labeling_judgment
            WHERE item_id IN ({sql.marks(len(items))})""",
        *items,
    )
    history = card_history(project) if any(row[1] != current.pk for row in rows) else None
    votes: dict[int, list[Vote]] = defaultdict(list)
    for item, card, issues, labels, unsure in rows:
        vote = Vote(orjson.loads(issues), orjson.loads(labels), bool(unsure))
        votes[item].append(history.translate(vote, card) if history else vote)
    return votes


def close_items(project: Project, current: CardVersion, items: Iterable[tuple[int, int]]) -> None:
    """Ends the labeling of these (item, ticket) pairs. Each is agreed at once, or becomes a dispute."""
    for batch in sql.batches(items):
        ids = [item for item, _ in batch]
        among = f"IN ({sql.marks(len(ids))})"
        close = "UPDATE labeling_item SET open = FALSE, free = 0, closed_at = COALESCE(closed_at, %s)"
        sql.run(f"{close} WHERE id {among}", timezone.now(), *ids)
        release = "UPDATE labeling_assignment SET slot = NULL, expires_at = NULL WHERE state <> 'judged'"
        sql.run(f"{release} AND item_id {among}", *ids)
        votes = votes_on(project, current, ids)
        store_results(project, (NewResult(t, settle(current.card, votes[i]), i) for i, t in batch))


def possible_judges(project: Project, item: Item) -> QuerySet[User]:
    """Who could still give this item a blind judgment. A lead counts only if they label in its round."""
    members = project.members.filter(active=True)
    people = members.filter(role=Role.AGENT)
    if not item.round.agents_only:
        joined = Assignment.objects.filter(item__round=item.round_id).values("user")
        people |= members.filter(role=Role.LEAD, user__in=joined)
    done = item.assignments.exclude(state=Assignment.State.LEASED).values("user")
    exposed = Exposure.objects.filter(ticket=item.ticket_id).values("user")
    return User.objects.filter(pk__in=people.values("user")).exclude(pk__in=done).exclude(pk__in=exposed)

"""Closing items and storing what came of them. Callers hold the project's write lock."""

from collections.abc import Iterable, Iterator

import orjson
from django.utils import timezone

from labeling.models import CardVersion
from labeling.queries.items import votes_on
from labeling.settling import MACHINE_MADE, Labels, NewResult, Standing, Status, settle, settle_again, succeed
from workspace import sql
from workspace.fields import canonical
from workspace.models import Project

_CHANGING = ("status", "labels", "several", "decided_as", "item_id", "decision_id")


def store_results(project: Project, results: Iterable[NewResult]) -> None:
    rows = (
        (ticket, project.pk, status.value, canonical(labels), canonical(several), decided_as, item, decision)
        for ticket, (status, labels, several, decided_as), item, decision in results
    )
    changes = ", ".join(f"{column} = excluded.{column}" for column in _CHANGING)
    replacing = f"(ticket_id) DO UPDATE SET version = labeling_result.version + 1, {changes}"
    sql.upsert_rows("labeling_result", ("ticket_id", "project_id", *_CHANGING), rows, replacing)


def keep_silver(project: Project, version: CardVersion, source: Status, rows: Iterable[tuple[int, Labels]]) -> None:
    """Keeps these tickets' final labels, if rules or a model made them, to be measured against people's later."""
    if source in MACHINE_MADE:
        sql.upsert_rows(
            "labeling_silverlabel",
            ("ticket_id", "card_id", "source", "question", "label"),
            ((ticket, version.pk, source.value, *pair) for ticket, labels in rows for pair in labels.items()),
            "(ticket_id, source, question) DO UPDATE SET card_id = excluded.card_id, label = excluded.label",
        )


def close_items(project: Project, current: CardVersion, items: Iterable[tuple[int, int]]) -> None:
    """Ends the labeling of these (item, ticket) pairs. Each is agreed at once, or becomes a dispute."""
    for batch in sql.batches(items):
        ids = [item for item, _ in batch]
        among = f"IN ({sql.marks(len(ids))})"
        close = "UPDATE labeling_item SET open = FALSE, free = 0, closed_at = COALESCE(closed_at, %s)"
        sql.run(f"{close} WHERE id {among}", timezone.now(), *ids)
        release = "UPDATE labeling_assignment SET slot = NULL, expires_at = NULL WHERE state <> 'judged'"
        sql.run(f"{release} AND item_id {among}", *ids)
        store_results(project, _results_of(project, current, batch))


def _results_of(project: Project, current: CardVersion, items: list[tuple[int, int]]) -> Iterator[NewResult]:
    votes = votes_on(project, current, [item for item, _ in items])
    stored = "SELECT ticket_id, item_id, status, labels, decided_as FROM labeling_result WHERE ticket_id"
    rows = sql.run(f"{stored} IN ({sql.marks(len(items))})", *(ticket for _, ticket in items))
    before = {row[0]: (row[1], Standing(Status(row[2]), orjson.loads(row[3]), [], row[4])) for row in rows}
    for item, ticket in items:
        new = settle(current.card, votes[item])
        if ticket not in before:
            yield NewResult(ticket, new, item)
            continue
        old_item, old = before[ticket]
        if standing := settle_again(old, new) if old_item == item else succeed(old, new, votes[item]):
            yield NewResult(ticket, standing, item)

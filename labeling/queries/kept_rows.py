"""Rows about every labeled ticket, kept in memory as arrays and brought up to date from the audit trail.

Every write leaves an event, in the order of the project's turns. Labeling and deciding change one ticket, and only its
rows are read again. After an event of any other kind all of them are, so a new kind of write cannot leave them stale.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import orjson
from django.core.exceptions import EmptyResultSet
from django.db.models import QuerySet

from labeling.models import Assignment, Item, Judgment, Ticket
from labeling.stats.grouping import Ints
from workspace import sql
from workspace.models import Project

_ON_AN_ASSIGNMENT = ("judged", "skipped", "corrected a judgment")
_ON_A_TICKET = ("decided a ticket", "asked for another judgment")
_OUT_OF_TURN = "made a password link"  # It takes no turn, so it can overtake an event with a lower id.
_MOST_EVENTS = 5_000  # Past this, reading everything is about as quick.
_QUERIES_KEPT = 16

Row = tuple[Any, ...]


@dataclass(frozen=True)
class Rows:
    """Row i is about `key[i]`, and says `values[value[i]]`. Rows are in no order, and a value may be out of use."""

    key: Ints
    value: Ints
    values: list[Any]


@dataclass
class _Memory:
    kept: tuple[Row, Rows] | None = None  # with the last event that they reflect


_NO_ROWS = Rows(np.empty(0, np.int64), np.empty(0, np.int64), [])


def kept_rows(
    project: Project,
    query: QuerySet[Ticket] | QuerySet[Judgment],
    *fields: Any,
    read: Callable[[Row], Hashable] = tuple,
) -> Rows:
    """The query's rows as they stand, keyed by ticket or, of judgments, by item. `read` makes a value of the fields.

    Each row must depend on its own ticket alone, and on nothing that changes without an event.
    """
    key = "pk" if query.model is Ticket else "item"
    rows = query.values_list(key, *fields)
    try:
        memory = _memory(project.pk, *rows.query.sql_with_params())
    except EmptyResultSet:
        return _NO_ROWS
    last, now = memory.kept or ((), _NO_ROWS)
    # Events come first: a write between the two readings is then caught up with twice, not never.
    events = _events_from(project, last)
    touched = _touched(events[:-1]) if events and events[-1] == last else None
    if touched is None:
        now = _replaced(_NO_ROWS, [], sql.raw_rows(rows), read)
    elif touched:
        if key == "item":
            touched = list(Item.objects.filter(ticket__in=touched).values_list("pk", flat=True))
        now = _replaced(now, touched, sql.raw_rows(rows.filter(**{f"{key}__in": touched})), read)
    memory.kept = (events[0], now) if events else None
    return now


@lru_cache(_QUERIES_KEPT)
def _memory(project: int, query: str, params: Row) -> _Memory:
    return _Memory()


def _events_from(project: Project, last: Row) -> list[Row]:
    """Newest first, back to the given one unless that is too far or, as after a restore, no longer there."""
    events = project.events.exclude(action=_OUT_OF_TURN).order_by("-pk").values_list("pk", "at", "action", "details")
    since = sql.raw_rows(events.filter(pk__gte=last[0])[:_MOST_EVENTS]) if last else []
    return since or sql.raw_rows(events[:1])


def _touched(events: Sequence[Row]) -> list[int] | None:
    """The tickets that these events changed, or None if it could be any."""
    tickets, assignments = set(), []
    for _, _, action, details in events:
        if action in _ON_AN_ASSIGNMENT:
            assignments.append(orjson.loads(details)["assignment"])
        elif action in _ON_A_TICKET:
            tickets.add(orjson.loads(details)["ticket"])
        else:
            return None
    tickets.update(Assignment.objects.filter(pk__in=assignments).values_list("item__ticket", flat=True))
    return list(tickets)


def _replaced(before: Rows, keys: list[int], fresh: list[Row], read: Callable[[Row], Hashable]) -> Rows:
    raw: dict[Row, int] = {}
    codes = np.array([raw.setdefault(row[1:], len(raw)) for row in fresh], np.int64)
    positions = {value: position for position, value in enumerate(before.values)}
    value = np.array([positions.setdefault(read(row), len(positions)) for row in raw], np.int64)[codes]
    stay = ~np.isin(before.key, keys)
    key = np.array([row[0] for row in fresh], np.int64)
    return Rows(np.append(before.key[stay], key), np.append(before.value[stay], value), list(positions))

"""Plain SQL that runs on both databases, for the few places where the ORM is what a user waits for."""

import fcntl
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import orjson
from django.conf import settings
from django.core.exceptions import EmptyResultSet
from django.db import connection, models, transaction
from django.db.backends.utils import CursorWrapper
from django.db.models.expressions import RawSQL

T = TypeVar("T")

BATCH = 2_000
_ROWS_THAT_CHANGE_PLANS = 1_000


@contextmanager
def transaction_in_turn() -> Iterator[None]:
    """SQLite's writers poll for its lock, and so miss the gaps between a job's batches. The system wakes these."""
    with ExitStack() as turn:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            database = Path(connection.settings_dict["NAME"])
            # The folder, because closing a descriptor of the database itself would release SQLite's own locks.
            folder = os.open(database.parent, os.O_RDONLY)
            turn.callback(os.close, folder)
            fcntl.flock(folder, fcntl.LOCK_EX)
            _checkpoint_if_due(database)
        with transaction.atomic():
            yield


def _checkpoint_if_due(database: Path) -> None:
    """In place of SQLite's own checkpoints. Before 3.51.3, one that overlaps a commit can lose it (“WAL-reset bug”)."""
    with suppress(FileNotFoundError, sqlite3.OperationalError):  # On a full disk the log may still have room.
        if Path(f"{database}-wal").stat().st_size > settings.SQLITE_LOG_BYTES:
            # The empty transaction keeps every writer out. A connection cannot checkpoint within its own.
            with transaction.atomic(), closing(sqlite3.connect(database)) as other:
                other.executescript("PRAGMA synchronous=FULL; PRAGMA wal_checkpoint(PASSIVE)")


@contextmanager
def meanwhile(work: Callable[[], None]) -> Iterator[None]:
    """Does the work on a connection of its own while the block runs, so that the database has a core to itself."""

    def on_own_connection() -> None:
        with closing(connection):
            work()

    if connection.in_atomic_block:  # No other connection could see this transaction's rows.
        yield
        work()
        return
    with ThreadPoolExecutor(1) as pool:
        doing = pool.submit(on_own_connection)
        yield
        doing.result()


def batches(things: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    remaining = iter(things)
    while batch := list(islice(remaining, size)):
        yield batch


def marks(count: int, mark: str = "%s") -> str:
    return ", ".join([mark] * count)


def listed(ids: Iterable[int]) -> RawSQL:
    """As a subquery with one parameter. Django and psycopg take longer over a mark for each than the database does."""
    numbers = ",".join(map(str, ids))
    if connection.vendor == "postgresql":
        return RawSQL("SELECT unnest(%s::bigint[])", [f"{{{numbers}}}"])
    return RawSQL("SELECT value FROM json_each(%s)", [f"[{numbers}]"])


def rows_by_id(model: type[models.Model], columns: str, ids: Iterable[int]) -> list[tuple[Any, ...]]:
    among = listed(ids)
    return run(f"SELECT {columns} FROM {model._meta.db_table} WHERE id IN ({among.sql})", *among.params)


def delete_rows(model: type[models.Model], ids: Iterable[int]) -> None:
    """Without Django's cascade, which would load them."""
    among = listed(ids)
    run(f"DELETE FROM {model._meta.db_table} WHERE {model._meta.pk.column} IN ({among.sql})", *among.params)


def moment(value: datetime | None) -> Any:
    """A time as the ORM would store it."""
    return connection.ops.adapt_datetimefield_value(value)


def spelled(stored: datetime | None) -> str:
    """In ISO 8601. Plain SQL gives a time in UTC, which on SQLite has no zone."""
    return stored.replace(tzinfo=UTC).isoformat() if stored else ""


def run(sql: str, *params: Any) -> list[tuple[Any, ...]]:
    return _fetch(_preparing_cursor(), sql, [moment(p) if isinstance(p, datetime) else p for p in params])


def _preparing_cursor() -> CursorWrapper:
    """Django's own cursor has PostgreSQL plan every statement anew, which is half of a judgment's time."""
    cursor = connection.cursor()
    if connection.vendor == "postgresql":
        from psycopg import Cursor, pq

        cursor.cursor = Cursor(connection.connection)
        cursor.cursor.format = pq.Format.BINARY  # As text, a stored file would come at twice its size.
    return cursor


def _fetch(cursor: CursorWrapper, sql: str, params: Sequence[Any]) -> list[tuple[Any, ...]]:
    with cursor:
        cursor.execute(sql, params)
        return cursor.fetchall() if cursor.description else []


def raw_rows(query: models.QuerySet[Any, Any], within: str = "{}") -> list[tuple[Any, ...]]:
    """The rows of a `values_list` query without conversion: JSON stays text. `within` is SQL around it."""
    try:
        sql, params = query.query.sql_with_params()
    except EmptyResultSet:  # Django has seen that nothing can match.
        return []
    return _fetch(connection.cursor(), within.format(sql), params)


def insert_rows(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Several times faster than `bulk_create`. Values come as stored: see `moment` and `canonical`."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks(len(columns))})", list(rows))


def upsert_rows(table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]], on_conflict: str) -> None:
    """Values are texts, numbers or None. psycopg would take longer to parse a mark for each than to send them."""
    names = ", ".join(columns)
    insert = f"INSERT INTO {table} ({names}) {{}} ON CONFLICT {on_conflict}"
    for batch in batches(rows):
        if connection.vendor == "postgresql":
            records = orjson.dumps([dict(zip(columns, row, strict=True)) for row in batch]).decode()
            run(insert.format(f"SELECT {names} FROM json_populate_recordset(NULL::{table}, %s)"), records)
        else:
            with connection.cursor() as cursor:
                cursor.executemany(insert.format(f"VALUES ({marks(len(columns))})"), batch)


def refresh_statistics(rows_added: int, *changed: type[models.Model]) -> None:
    """Until autovacuum comes round, PostgreSQL would plan queries for tables that it believes empty."""
    if connection.vendor == "postgresql" and rows_added >= _ROWS_THAT_CHANGE_PLANS:
        for model in changed:
            fields = model._meta.concrete_fields
            keys = ", ".join(f'"{field.column}"' for field in fields if field.get_internal_type() != "TextField")
            run(f"ANALYZE {model._meta.db_table} ({keys})")

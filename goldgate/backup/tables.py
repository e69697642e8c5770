"""Reading and loading tables in a form that is the same on both databases.

The tables are those of the migrations that a database has, so a new model needs no entry here, and a backup is
loaded into the very tables that it was taken from.
"""

from base64 import b64encode
from collections.abc import Iterator
from typing import Any

import orjson
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.models import ExpressionWrapper, F
from django.db.models.functions import Collate

from goldgate.startup import Migrations
from workspace import sql

Model = type[models.Model]

# A session's key would sign in whoever reads the backup, and a restored worker would seem to be alive.
_LEFT_OUT = ("django_session", "workspace_worker")
_TEXTS = ("CharField", "SlugField", "TextField")
_AS_THEY_ARE = (*_TEXTS, "AutoField", "IntegerField", "BooleanField", "FloatField")
_LINE = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SORT_KEYS


def tables_of(migrations: Migrations) -> dict[str, Model]:
    state = MigrationLoader(None).project_state(sorted(migrations))
    found = {model._meta.db_table: model for model in state.apps.get_models(include_auto_created=True)}
    return {name: found[name]._meta.concrete_model or found[name] for name in sorted(found) if name not in _LEFT_OUT}


def columns_of(model: Model) -> list[str]:
    return [str(field.column) for field in _fields(model)]


def lines_of(model: Model) -> Iterator[bytes]:
    """The table in order of its key, some rows at a time."""
    fields = _fields(model)
    at_once = 2 if any(_kind(field) == "BinaryField" for field in fields) else 500  # Those hold megabytes.
    order: Any = "pk"
    if _kind(model._meta.pk) in _TEXTS:
        order = Collate("pk", "C" if connection.vendor == "postgresql" else "BINARY")
    rows = model._base_manager.order_by(order).values_list(*map(_as_stored, fields))
    for batch in sql.batches(rows.iterator(at_once), at_once):
        yield b"".join([orjson.dumps(row, _as_text, _LINE) for row in batch])


def load(model: Model, rows: list[list[Any]]) -> None:
    for place, field in enumerate(_fields(model)):
        if not _kind(field).endswith(_AS_THEY_ARE):
            for row in rows:
                row[place] = field.get_db_prep_save(field.to_python(row[place]), connection)
    sql.insert_rows(model, columns_of(model), rows)


def last_id(model: Model) -> int:
    """The highest id ever given. Its row may be gone, while the audit trail still names it."""
    if not (key := model._meta.auto_field):
        return 0
    if connection.vendor == "postgresql":
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s)::regclass)"
        found = sql.run(query, model._meta.db_table, key.column)
    else:
        found = sql.run("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", model._meta.db_table)
    return found[0][0] or 0


def set_last_id(model: Model, last: int) -> None:
    if not (last and (key := model._meta.auto_field)):
        return
    if connection.vendor == "postgresql":
        sql.run("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", model._meta.db_table, key.column, last)
    else:
        sql.run("DELETE FROM sqlite_sequence WHERE name = %s", model._meta.db_table)
        sql.run("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", model._meta.db_table, last)


def _fields(model: Model) -> "list[models.Field[Any, Any]]":
    stored = (field for field in model._meta.local_concrete_fields if not field.generated)
    return sorted(stored, key=lambda field: str(field.column))


def _kind(field: "models.Field[Any, Any]") -> str:
    return _kind(field.target_field) if isinstance(field, models.ForeignKey) else field.get_internal_type()


def _as_stored(field: "models.Field[Any, Any]") -> Any:
    if _kind(field) == "TextField":  # JSON stays the text that it is.
        return ExpressionWrapper(F(field.attname), models.TextField())
    if _kind(field) == "FloatField":  # Adding zero turns -0.0, which only PostgreSQL keeps, into 0.0.
        return F(field.attname) + 0.0
    return field.attname


def _as_text(value: object) -> str:
    """As each field's `to_python` reads it."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)

"""Restoring a backup, in one transaction that commits only if the database then has the backup's digest."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

from django.apps import apps
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from goldgate.backup.file import Manifest, checked, describe, read_rows
from goldgate.backup.saving import Progress
from goldgate.backup.tables import columns_of, lines_of, load, set_last_id, tables_of
from goldgate.startup import (
    Migrations,
    changing_tables,
    data_location,
    known_migrations,
    migrate_if_behind,
    refuse_if_newer,
    setting_up,
)
from workspace import sql
from workspace.actions.purging import purge_deleted_rows
from workspace.errors import Conflict, Invalid

# Browsers may hold unsent answers for leases that were given after the backup. Those ids must not come again.
_IDS_SKIPPED = {"labeling_assignment": 1_000_000_000}


def restore(path: Path, show: Progress, *, replace: bool = False) -> Manifest:
    show("Checking the backup", 0)
    with checked(path) as (archive, manifest):
        refuse_if_newer(set(manifest.migrations), str(path))
        with setting_up(), _room_made(replace), changing_tables():
            _drop_tables()
            _create_tables(set(manifest.migrations))
            _fill_tables(archive, manifest, show)
            migrate_if_behind()
    purge_deleted_rows()  # On PostgreSQL this also gives the planner its statistics.
    return manifest


@contextmanager
def _room_made(replace: bool) -> Iterator[None]:
    if not _holds_data():
        yield
    elif replace:
        with _alone():
            yield
    else:
        raise Conflict(f"{data_location()} already holds data. Restore elsewhere, or give --replace to lose it.")


def _holds_data() -> bool:
    """A server that nobody has signed in to yet has left nothing worth keeping."""
    telling = {"workspace_user", "workspace_project"} & set(_own_tables())
    foreign = MigrationRecorder(connection).applied_migrations().keys() - known_migrations()
    return bool(foreign) or any(sql.run(f"SELECT 1 FROM {table} LIMIT 1") for table in telling)


@contextmanager
def _alone() -> Iterator[None]:
    """A server that kept running would go on with ids that now mean other rows."""
    in_use = Conflict(f"{data_location()} is in use. Stop Goldgate's servers and workers first. Nothing has changed.")
    if connection.vendor == "postgresql":
        if sql.run(
            """SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user
               AND backend_type = 'client backend' AND pid <> pg_backend_pid()"""
        ):
            raise in_use
        yield
        return
    try:
        try:
            for statement in ("PRAGMA busy_timeout=1000", "PRAGMA locking_mode=EXCLUSIVE", "BEGIN EXCLUSIVE", "COMMIT"):
                sql.run(statement)
        except OperationalError:
            raise in_use from None
        yield
    finally:
        connection.close()  # It lets go of the lock.


def _own_tables() -> list[str]:
    """By prefix, so as to find those of a newer Goldgate too."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs() if app.models_module))
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def _drop_tables() -> None:
    cascade = "CASCADE" if connection.vendor == "postgresql" else ""
    for name in _own_tables():
        sql.run(f"DROP TABLE {connection.ops.quote_name(name)} {cascade}")


def _create_tables(migrations: Migrations) -> None:
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate([], [step for step in everything if (step[0].app_label, step[0].name) in migrations])


def _fill_tables(archive: ZipFile, manifest: Manifest, show: Progress) -> None:
    models = tables_of(set(manifest.migrations))
    columns = {name: columns_of(model) for name, model in models.items()}
    if columns != {name: table.columns for name, table in manifest.tables.items()}:
        raise Invalid("The backup's tables are not those of its migrations. Nothing has changed.")
    connection.check_constraints()  # PostgreSQL empties no table that has checks pending.
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(models)))
    total, done = sum(table.rows for table in manifest.tables.values()), 0
    try:
        for name, model in models.items():
            for rows in read_rows(archive, name):
                show("Restoring", 70 * done // total)
                load(model, rows)
                done += len(rows)
            set_last_id(model, manifest.last_ids[name] + _IDS_SKIPPED.get(name, 0))
        show("Comparing with the backup", 70)
        connection.check_constraints()
    except (DataError, IntegrityError) as error:
        cause = str(error).splitlines()[0]  # The later lines can quote a ticket.
        raise Invalid(f"The database refuses the backup's data: {cause}. Nothing has changed.") from None
    for name, model in models.items():
        if describe(columns[name], lines_of(model)) != manifest.tables[name]:
            raise Invalid(f"The table {name} did not come back as it is in the backup. Nothing has changed.")

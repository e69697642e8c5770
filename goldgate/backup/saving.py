"""Taking a backup while people work. It writes nothing to the database, and does not upgrade it."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

from django.db import connection
from django.utils import timezone

from goldgate.backup.file import Manifest, Table, write_manifest, write_table
from goldgate.backup.tables import columns_of, last_id, lines_of, tables_of
from goldgate.startup import applied_migrations, data_location, refuse_if_newer, setting_up
from workspace.errors import Conflict, Invalid, NotFound
from workspace.zips import NewZip

Progress = Callable[[str, int], None]


def back_up(path: Path, show: Progress) -> Manifest:
    with setting_up():  # Waits for an upgrade or a restore that is under way.
        if not applied_migrations():
            raise NotFound(f"There is nothing to back up in {data_location()}. Check GOLDGATE_HOME and DATABASE_URL.")
    with _new_private_file(path) as archive, _snapshot():
        migrations = applied_migrations()
        refuse_if_newer(migrations, "This database")
        models = tables_of(migrations)
        tables: dict[str, Table] = {}
        made_at = f"{timezone.now():%Y-%m-%dT%H:%M:%SZ}"
        for name, model in models.items():
            show("Writing the backup", 100 * len(tables) // len(models))
            tables[name] = write_table(archive, name, columns_of(model), lines_of(model))
        manifest = Manifest(
            goldgate=version("goldgate"),
            made_at=made_at,
            migrations=sorted(migrations),
            tables=tables,
            last_ids={name: last_id(model) for name, model in models.items()},
        )
        write_manifest(archive, manifest)
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    """Django's `atomic` would take SQLite's write lock, and so stop all labeling."""
    isolation = "ISOLATION LEVEL REPEATABLE READ, READ ONLY" if connection.vendor == "postgresql" else "DEFERRED"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {isolation}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


@contextmanager
def _new_private_file(path: Path) -> Iterator[ZipFile]:
    """It gets its name only once it is whole and on the disk."""
    if not path.parent.is_dir():
        raise Invalid(f"There is no folder {path.parent}.")
    _refuse_if_taken(path)
    descriptor, draft = tempfile.mkstemp(".partial", "goldgate-", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            with NewZip(file) as archive:
                yield archive
            file.flush()
            os.fsync(descriptor)
        _refuse_if_taken(path)
        Path(draft).rename(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def _refuse_if_taken(path: Path) -> None:
    if os.path.lexists(path):
        raise Conflict(f"{path} already exists. Give a new name, or a folder.")

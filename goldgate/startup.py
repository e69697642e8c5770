"""Getting Django and the database ready for a command."""

import fcntl
import os
import pkgutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import django
from django.apps import apps
from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from workspace.errors import Conflict

Migrations = set[tuple[str, str]]

_MIGRATION_LOCK = 0x676F6C64


def start_django() -> None:
    """Sets the database up on first use, and brings it up to date after an upgrade."""
    load_django()
    with setting_up():
        migrate_if_behind()


def load_django() -> None:
    """Leaves the database as it is."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "goldgate.settings"
    django.setup()


@contextmanager
def setting_up() -> Iterator[None]:
    """One process at a time, since a server and a worker often start together."""
    with ExitStack() as stack:
        if connection.vendor == "postgresql":
            cursor = stack.enter_context(connection.cursor())
            cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
            stack.callback(cursor.execute, "SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
        else:
            fcntl.flock(stack.enter_context((settings.HOME / "setup.lock").open("w")), fcntl.LOCK_EX)
            if not (file := Path(data_location())).exists():
                file.touch(mode=0o600)  # The folder may be one that others can read.
        yield


def migrate_if_behind() -> None:
    """All steps or none, so that an upgrade that fails leaves a database which the earlier version opens."""
    applied = applied_migrations()
    refuse_if_newer(applied, "This database")
    if applied != known_migrations():
        from django.core.management import call_command

        with changing_tables():
            if connection.vendor == "postgresql":  # It alters no table on which an earlier step left checks pending.
                connection.cursor().execute("SET CONSTRAINTS ALL IMMEDIATE")
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def changing_tables() -> Iterator[None]:
    """One transaction. SQLite alters tables inside one only if its checks were turned off before it."""
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def known_migrations() -> Migrations:
    """Comparing names spares every command the time that Django takes to load the migrations."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([f"{app.path}/migrations"])
    }


def applied_migrations() -> Migrations:
    return {key for key in MigrationRecorder(connection).applied_migrations() if key[0] in apps.app_configs}


def refuse_if_newer(migrations: Migrations, what: str) -> None:
    if unknown := migrations - known_migrations():
        raise Conflict(
            f"{what} was written by a newer Goldgate: it has the migration {'.'.join(min(unknown))}. "
            "Upgrade Goldgate to open it. Nothing has changed."
        )


def data_location() -> str:
    database = connection.settings_dict
    if connection.vendor == "postgresql":
        return f"PostgreSQL database “{database['NAME']}” on {database['HOST'] or 'this machine'}"
    return str(database["NAME"])

"""Getting Django and the database ready for a command."""

import fcntl
import os
import pkgutil
from contextlib import ExitStack
from pathlib import Path

import django
from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from workspace.errors import Conflict

_MIGRATION_LOCK = 0x676F6C64


def start_django() -> None:
    """Sets the database up on first use, and brings it up to date after an upgrade."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "goldgate.settings"
    django.setup()
    with ExitStack() as stack:  # A server and a worker often start together.
        if connection.vendor == "postgresql":
            cursor = stack.enter_context(connection.cursor())
            cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
            stack.callback(cursor.execute, "SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
        else:
            fcntl.flock(stack.enter_context((settings.HOME / "setup.lock").open("w")), fcntl.LOCK_EX)
            if not (file := Path(data_location())).exists():
                file.touch(mode=0o600)  # The folder may be one that others can read.
        _migrate_if_behind()


def _migrate_if_behind() -> None:
    # Comparing names spares every command the time that Django takes to load the migrations.
    known = {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([f"{app.path}/migrations"])
    }
    applied = {key for key in MigrationRecorder(connection).applied_migrations() if key[0] in apps.app_configs}
    if applied - known:
        raise Conflict("This database was written by a newer Goldgate. Upgrade Goldgate to open it.")
    if known - applied:
        from django.core.management import call_command

        call_command("migrate", verbosity=0, skip_checks=True)


def data_location() -> str:
    database = connection.settings_dict
    if connection.vendor == "postgresql":
        return f"PostgreSQL database “{database['NAME']}” on {database['HOST'] or 'this machine'}"
    return str(database["NAME"])

"""What the code assumes of each database."""

import subprocess
import sys
from pathlib import Path

import pytest
from django.db import connection

from tests.support.installation import plain_environment
from workspace import sql
from workspace.models import FilePart, StoredFile


def setting(statement):
    return sql.run(statement)[0][0]


@pytest.mark.django_db(transaction=True)
def test_a_commit_is_durable_and_a_write_sees_earlier_ones_whatever_the_servers_defaults(monkeypatch):
    if connection.vendor == "sqlite":
        assert (setting("PRAGMA journal_mode"), setting("PRAGMA synchronous")) == ("wal", 2)
        return
    monkeypatch.setenv("PGOPTIONS", "-c synchronous_commit=off -c default_transaction_isolation=serializable")
    connection.close()
    with sql.transaction_in_turn():
        assert (setting("SHOW synchronous_commit"), setting("SHOW transaction_isolation")) == ("on", "read committed")


@pytest.mark.django_db(transaction=True)
def test_writes_in_turn_keep_sqlites_log_small_without_its_own_checkpoints():
    file = StoredFile.objects.create(name="large")
    for _ in range(20):
        with sql.transaction_in_turn():
            FilePart.objects.create(file=file, data=bytes(2**20))

    assert file.parts.count() == 20
    if connection.vendor == "sqlite":
        assert setting("PRAGMA wal_autocheckpoint") == 0
        assert Path(f"{connection.settings_dict['NAME']}-wal").stat().st_size < 6 * 2**20


def test_a_commands_first_connection_is_durable_too(postgres, tmp_path):
    script = """from goldgate.startup import load_django
load_django()
from django.db import connection
print(connection.cursor().execute("SHOW synchronous_commit").fetchone()[0])"""
    settings = {
        "DATABASE_URL": postgres.url(),
        "GOLDGATE_HOME": str(tmp_path),
        "PGOPTIONS": "-c synchronous_commit=off",
    }

    shown = subprocess.check_output([sys.executable, "-c", script], env=plain_environment() | settings, text=True)

    assert shown == "on\n"

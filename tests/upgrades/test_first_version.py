"""The first version's database, loaded over the test database and upgraded, and its export."""

import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from django.core.management.commands import migrate
from django.db import connection
from django.test import Client

from evaluation.models import DecisionRecord
from evaluation.record.content import content_digest
from goldgate.backup.restoring import restore
from goldgate.startup import applied_migrations, known_migrations, migrate_if_behind
from labeling.actions.exporting import export_to_folder
from labeling.goldset.folder import Contents
from labeling.goldset.verify import verify_folder
from tests.support import first_version
from tests.support.links import pages_linked_from_the_home_page
from tests.support.scored import read, words
from tests.support.team import Team
from workspace.access import OPERATOR, find_project
from workspace.models import User

LABELS = ["billing", "outage", "security"]
GROWING = {"auth_permission", "django_content_type", "django_migrations"}


class OldTeam(Team):
    def __init__(self):
        self.project = find_project("routing")
        self.lead, self.a, self.b = (User.objects.get(username=name) for name in ("lead", "agent-a", "agent-b"))


def install_first_version(folder):
    data = first_version.database(connection.vendor)
    connection.ensure_connection()
    if connection.vendor == "postgresql":
        connection.connection.execute(b"DROP SCHEMA public CASCADE; CREATE SCHEMA public;" + data)
    else:
        (folder / "old.sqlite3").write_bytes(data)
        with closing(sqlite3.connect(folder / "old.sqlite3")) as old:
            old.backup(connection.connection)
    connection.close()


def table(name, columns="*"):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {columns} FROM {name}")
        return ", ".join(f'"{column[0]}"' for column in cursor.description), Counter(cursor.fetchall())


def check_the_pages(team, facts):
    for name in ("lead", "agent-c", "engineer", "viewer"):
        statuses, routes = pages_linked_from_the_home_page(team, User.objects.get(username=name))
        assert {address: status for address, status in statuses.items() if status != 200} == {}
        assert name != "lead" or {"ticket", "agreement", "gold_set", "scorecard", "record", "record_file"} <= routes
    assert "A slip." in words(read(team, team.lead, "ticket", team.ticket(5).pk))
    assert "A simulated decision." in words(read(team, team.lead, "ticket", team.ticket(8).pk))
    assert facts["digest"] in read(team, team.lead, "gold_set", 1)
    assert "89.3%" in words(read(team, team.lead, "scorecard", 2))  # 25 of 28
    signed = json.loads(read(team, team.lead, "record_file", 1, "json"))
    assert signed["digest"] == content_digest(signed["record"]) == facts["record"]


def check_the_gold_set(team, facts, folder):
    gold = team.project.gold_sets.get()
    export_to_folder(OPERATOR, gold, Contents.FULL, folder)
    found = verify_folder(folder)
    assert (found.problems, found.digest) == ([], facts["digest"])
    for name in ("test.jsonl", "dev.jsonl"):
        now, then = (
            [*map(json.loads, (each / name).read_bytes().splitlines())] for each in (folder, first_version.EXPORT)
        )
        assert [{key: row[key] for key in then[0]} for row in now] == then


def check_that_work_goes_on(team, facts):
    answers = [{"id": n, "label": LABELS[(n + (n % 10 == 0)) % 3], "confidence": 0.5 + n / 100} for n in range(1, 41)]
    run = team.evaluate(team.project.gold_sets.get(), facts["plan"], answers)
    (now,), (then,) = run.scorecard["criteria"], facts["scorecard"]["criteria"]
    assert {key: now[key] for key in then} == pytest.approx(then)
    assert (run.verdict, run.attempt, team.project.plans.count()) == ("PASS", 1, 1)
    assert team.sign(run) == DecisionRecord.objects.get(number=2)

    bearer = {"Authorization": f"Bearer {facts['token']}"}
    assert len(Client().post(team.url("api_assignments"), headers=bearer).json()["assignments"]) == 3
    team.label(User.objects.get(username="agent-c"), lambda text: LABELS[int(text.split()[-1]) % 3])
    team.label(team.add("agent-d"), lambda text: LABELS[int(text.split()[-1]) % 3])
    assert team.freeze("v2").tickets.count() == 46


def check_everything(facts, folder):
    assert applied_migrations() == known_migrations()
    team = OldTeam()
    check_the_pages(team, facts)
    check_the_gold_set(team, facts, folder / "export")
    check_that_work_goes_on(team, facts)


def test_its_database_is_upgraded_with_every_value_kept_or_not_at_all(transactional_db, tmp_path, monkeypatch):
    install_first_version(tmp_path)
    before = {name: table(name) for name in set(connection.introspection.table_names()) - GROWING}
    first = applied_migrations()
    with monkeypatch.context() as patch:
        patch.setattr(migrate, "emit_post_migrate_signal", lambda *_, **__: 1 / 0)  # after the last step
        with pytest.raises(ZeroDivisionError):
            migrate_if_behind()
    assert applied_migrations() == first < known_migrations()

    migrate_if_behind()

    assert {name: table(name, columns) for name, (columns, _) in before.items()} == before
    assert [len(before[f"labeling_{name}"][1]) for name in ("ticket", "judgment", "decision")] == [46, 49, 3]
    check_everything(first_version.facts(connection.vendor), tmp_path)


def test_its_backup_is_restored_and_upgraded(transactional_db, tmp_path):
    restore(first_version.BACKUP, lambda *_: None)

    check_everything(first_version.facts("sqlite"), tmp_path)


def test_its_export_verifies():
    found = verify_folder(first_version.EXPORT)

    assert (found.problems, found.digest) == ([], first_version.facts("sqlite")["digest"])

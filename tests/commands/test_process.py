"""What only a real process shows."""

import json
import os
import pty
import sqlite3
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from tests.commands.examples import Example, write_json
from tests.support.installation import Installation
from tests.support.servers import free_port
from tests.support.team import CARD


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_several_commands_can_be_the_first_at_once(installation, tmp_path, request, database):
    if database == "postgresql":
        installation.env["DATABASE_URL"] = request.getfixturevalue("postgres").new_database("first_use")
    card = write_json(tmp_path / "card.json", CARD)
    with ThreadPoolExecutor() as pool:
        made = pool.map(lambda name: installation.json("project", "create", name, "--card", card)["project"], "abc")
        assert list(made) == ["a", "b", "c"]


def test_the_same_files_give_the_same_digest_on_both_databases(installation, postgres, tmp_path):
    team = Installation(tmp_path / "team", {"DATABASE_URL": postgres.new_database("digest")})
    labels, kinds = ["billing", "outage", "security"] * 10, ["É", "é", "Z", "a b", ""] * 6
    one, other = (Example(each, tmp_path).freeze(labels, kinds, dev_share=0.3) for each in (installation, team))
    assert one == other
    assert one["test"] + one["dev"] == 30
    assert not (team.home / "goldgate.sqlite3").exists()


def test_data_is_private_and_found_again_from_any_folder(installation, tmp_path):
    del installation.env["GOLDGATE_HOME"]
    installation.env |= {"HOME": str(tmp_path / "user"), "XDG_DATA_HOME": str(tmp_path / "user" / "data")}
    Example(installation, tmp_path)

    installation.run("agreement", "p", cwd=tmp_path)

    (database,) = tmp_path.rglob("goldgate.sqlite3")
    assert database.is_relative_to(tmp_path / "user")
    assert [stat.S_IMODE(file.stat().st_mode) for file in (database, database.with_name("secret-key"))] == [0o600] * 2


def test_a_set_up_that_was_cut_short_is_completed_and_a_newer_database_is_refused(installation, tmp_path):
    Example(installation, tmp_path)
    with closing(sqlite3.connect(installation.home / "goldgate.sqlite3")) as database:
        database.executescript("DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")
        installation.run("agreement", "p")
        assert database.execute("SELECT count(*) FROM django_session").fetchall() == [(0,)]

        database.executescript("INSERT INTO django_migrations (app, name, applied) VALUES ('labeling', '9999', 0)")
        assert "newer Goldgate" in installation.run("agreement", "p", status=2).stderr


def test_a_terminal_gets_a_progress_bar_and_a_pipe_does_not(installation, tmp_path):
    arguments = ("import", "tickets", "p", Example(installation, tmp_path).tickets_file(3), "--json")
    screen, terminal = pty.openpty()
    command = installation.command(*arguments)
    with subprocess.Popen(command, env=installation.env, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while part := os.read(screen, 1000):
                shown += part
        os.close(screen)
        assert json.load(process.stdout)["imported"] == 3
    assert b"100%" in shown
    assert installation.run(*arguments).stderr == ""


def test_a_reader_that_has_gone_does_not_change_the_exit_status(installation, tmp_path):
    Example(installation, tmp_path)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(installation.command("agreement", "p"), env=installation.env, stdout=writer)
    os.close(writer)
    assert done.returncode == 0


@pytest.mark.parametrize(
    ("setting", "value", "named"),
    [
        ("DATABASE_URL", "mysql://127.0.0.1/goldgate", "DATABASE_URL"),
        ("DATABASE_URL", "postgresql://me:hunter2/x@127.0.0.1/goldgate", "DATABASE_URL"),
        ("DATABASE_URL", "postgresql://me:hunter2@127.0.0.1:{port}/goldgate", "The database cannot be used"),
        ("REDIS_URL", "127.0.0.1:{port}", "REDIS_URL"),
        ("GOLDGATE_URL", "goldgate.test", "GOLDGATE_URL"),
        ("GOLDGATE_URL", "goldgate.test/labels/", "GOLDGATE_URL"),
    ],
)
def test_a_wrong_setting_is_explained_without_its_password(installation, setting, value, named):
    installation.env[setting] = value.format(port=free_port())
    message = installation.run("agreement", "p", status=2).stderr
    assert named in message
    assert "hunter2" not in message
    assert "Traceback" not in message

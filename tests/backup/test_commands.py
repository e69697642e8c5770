"""Real processes, each installation with a database of its own."""

import sqlite3
from contextlib import closing

import psycopg

from tests.support import first_version
from tests.support.installation import Installation


def test_a_move_to_postgresql_and_back_keeps_every_digest(postgres, tmp_path):
    embedded, again = Installation(tmp_path / "embedded"), Installation(tmp_path / "again")
    team = Installation(tmp_path / "team", {"DATABASE_URL": postgres.new_database("moved")})
    (embedded.home / "goldgate.sqlite3").write_bytes(first_version.database("sqlite"))

    with embedded.serving():
        made = embedded.json("backup", tmp_path)
        assert "is in use" in embedded.run("restore", made["file"], "--replace", status=2).stderr
    team.run("project", "create", "trial", "--card", first_version.EXPORT / "card.yaml")
    with psycopg.connect(team.env["DATABASE_URL"]):
        assert "is in use" in team.run("restore", made["file"], "--replace", status=2).stderr
    moved = team.json("restore", made["file"], "--replace")
    copied = team.json("backup", tmp_path / "team.zip")
    back = again.json("restore", copied["file"])

    assert made["digest"] == moved["digest"] == copied["digest"] == back["digest"]
    assert (back["projects"], back["tickets"], back["judgments"]) == (1, 46, 49)
    assert team.json("freeze", "routing", "v2", "--agreed-only")["test"] >= 28
    assert not (team.home / "goldgate.sqlite3").exists()


def test_an_upgrade_can_be_undone_with_the_backup_from_before_it(tmp_path):
    installation = Installation(tmp_path)
    database = tmp_path / "goldgate.sqlite3"
    database.write_bytes(first_version.database("sqlite"))

    made = installation.json("backup", "before.zip")
    assert made["digest"] == installation.json("restore", "--check", first_version.BACKUP)["digest"]  # not upgraded
    with closing(sqlite3.connect(database)) as newer:
        newer.executescript(
            """CREATE TABLE labeling_later (ticket_id REFERENCES labeling_ticket (id));
               INSERT INTO labeling_later VALUES (1);
               INSERT INTO django_migrations (app, name, applied) VALUES ('labeling', '9999_later', 0)"""
        )
    for command in (("agreement", "routing"), ("backup", "after.zip")):
        assert "newer Goldgate: it has the migration labeling.9999_later" in installation.run(*command, status=2).stderr

    installation.run("restore", "before.zip", "--replace")

    assert installation.json("agreement", "routing")["questions"]["queue"]["tickets"] == 24


def test_a_folder_without_data_is_not_backed_up_as_if_all_were_well(tmp_path):
    assert "nothing to back up" in Installation(tmp_path).run("backup", "empty.zip", status=2).stderr
    assert not (tmp_path / "empty.zip").exists()

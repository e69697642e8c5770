"""What scripts rely on: the options, the JSON keys and the exit statuses."""

import json

import click
import pytest

from goldgate.cli import main
from tests.commands.examples import write_json, write_table
from tests.support.team import CARD


def leaves(group=main, path=()):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from leaves(command, (*path, name))
        else:
            yield (*path, name)


def test_every_command_takes_json_and_answers_a_usage_error_with_one_document(goldgate):
    for command in leaves():
        assert "--json" in goldgate.run(*command, "--help").stdout
        assert "--nonsense" in goldgate.json(*command, "--nonsense", status=2)["error"]["message"]


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (("agreement", "other"), "not_found"),
        (("token", "create", "nobody"), "not_found"),
        (("member", "add", "p", "a", "--role", "king"), "invalid"),
        (("import", "tickets", "p", "missing.csv"), "invalid"),
        (("freeze", "p", "v1"), "conflict"),
        (("freeze", "p", "v1", "--dev-share", "2"), "invalid"),
        (("freeze", "p", "v1", "--dev-share", "nan"), "invalid"),
        (("round", "start", "p", "--overlap", "0"), "invalid"),
        (("export", "p", "v9", "out"), "not_found"),
        (("nonsense",), "invalid"),
    ],
)
def test_a_refusal_exits_with_2_and_keeps_prose_off_standard_output(goldgate, example, command, code):
    plain = goldgate.run(*command, status=2)
    error = goldgate.json(*command, status=2)["error"]
    assert (plain.stdout, error["code"]) == ("", code)
    assert error["message"] in plain.stderr


def test_a_crash_is_not_mistaken_for_a_fail(goldgate, example, monkeypatch):
    monkeypatch.setattr("labeling.queries.agreement.agreement_report", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in goldgate.json("agreement", "p", status=2)["error"]["message"]


def test_imports_count_rows_as_imported_skipped_or_rejected(goldgate, example, tmp_path):
    def outcome(file, status=0):
        document = goldgate.json("import", "tickets", "p", file, status=status)
        return document["imported"], document["skipped"], document["rejected"]

    assert outcome(example.tickets_file(3)) == (3, 0, 0)
    assert outcome(example.tickets_file(5)) == (2, 3, 0)
    assert outcome(write_table(tmp_path / "bad.csv", "id text", [(8, "Fine"), ("", "No id")]), status=2) == (0, 0, 1)


def test_named_columns_reach_the_export(goldgate, example, tmp_path):
    file = write_table(tmp_path / "t.csv", "a b c d e f", [("007", "Help", "It broke", "2026-01-31", "chat", "EU")])
    columns = ("--id", "a", "--subject", "b", "--text", "c", "--date", "d", "--slice", "e", "--slice", "f")
    goldgate.run("import", "tickets", "p", file, *columns)
    labels = write_table(tmp_path / "l.csv", "id label", [("007", "Outage")])
    goldgate.run("import", "labels", "p", labels, "--final", "rule")
    frozen = goldgate.json("freeze", "p", "v1", "--dev-share", 0)
    goldgate.run("export", "p", "v1", tmp_path / "all")
    goldgate.run("export", "p", "v1", tmp_path / "inputs", "--inputs-only")

    row, bare = (json.loads((tmp_path / name / "test.jsonl").read_text()) for name in ("all", "inputs"))
    assert (frozen["name"], frozen["test"], frozen["dev"]) == ("v1", 1, 0)
    assert (row["id"], row["subject"], row["text"], row["labels"]) == ("007", "Help", "It broke", {"queue": "outage"})
    assert row["slices"].items() >= {"e": "chat", "f": "EU"}.items()
    assert (bare["text"], "labels" in bare) == ("It broke", False)


def test_an_undefined_alpha_is_null_with_a_reason(goldgate, example):
    alpha = goldgate.json("agreement", "p")["questions"]["queue"]["alpha"]
    assert (alpha["value"], alpha["low"], alpha["high"]) == (None, None, None)
    assert alpha["reason"] in goldgate.run("agreement", "p").stdout


def test_a_tampered_export_exits_with_1(goldgate, example, tmp_path):
    example.freeze(["billing", "outage"])
    goldgate.run("export", "p", "v1", tmp_path / "out")
    assert goldgate.json("verify", tmp_path / "out")["verified"] is True

    file = tmp_path / "out" / "test.jsonl"
    file.write_bytes(file.read_bytes().replace(b"outage", b"billing"))

    assert goldgate.json("verify", tmp_path / "out", status=1)["verified"] is False
    assert "test.jsonl" in goldgate.run("verify", tmp_path / "out", status=1).stdout


def test_rounds_members_and_the_card_are_managed_by_command(goldgate, example, tmp_path):
    goldgate.run("import", "tickets", "p", example.tickets_file(9))
    first, _ = (goldgate.json("member", "add", "p", name, "--role", "agent") for name in "ab")
    assert goldgate.json("member", "link", "a")["link"] != first["link"]
    started = goldgate.json("round", "start", "p", "--size", 4, "--overlap", 2, "--seed", 5)
    assert started == {"round": 1, "size": 4, "overlap": 2, "seed": 5, "population": 9}
    goldgate.run("round", "close", "p", 1)
    goldgate.run("member", "deactivate", "p", "b")
    card = write_json(tmp_path / "next.json", CARD | {"task": "Route it."})
    assert goldgate.json("card", "publish", "p", card) == {"version": 2}


def test_text_from_a_file_cannot_steer_the_terminal(goldgate, example, tmp_path):
    goldgate.run("import", "tickets", "p", example.tickets_file(1))
    labels = write_table(tmp_path / "l.csv", "id label", [(0, "\x1bcwiped")])
    message = goldgate.run("import", "labels", "p", labels, "--final", "human", status=2).stderr
    assert "wiped" in message
    assert "\x1b" not in message

import csv
import hashlib
import io
import json
import zipfile

import pytest

from labeling.actions.cards import publish_card
from labeling.actions.exporting import export_to_folder
from labeling.goldset.folder import Contents
from labeling.goldset.verify import verify_folder
from labeling.queries.populations import Population
from tests.support.exports import import_gold_set, quoting
from tests.support.team import CARD, Team
from workspace.actions.projects import add_member
from workspace.errors import Conflict, Forbidden, Invalid
from workspace.jobs.runner import run_waiting_jobs
from workspace.models import Role

TEXTS = ["=1+1", "无法登录 🙂", 'first\n\nsecond "quoted"', "<div id=app>", "line\u2028separator", *map(str, range(5))]


def frozen(team, label="billing", final="human"):
    rows = [{"id": f"t{n}", "text": text, "source": "chat", "hidden": "needle"} for n, text in enumerate(TEXTS)]
    team.import_tickets(rows, slices=("source",))
    team.settle({row["id"]: label for row in rows}, final)
    return team.freeze()


def lines(folder, *splits):
    return [json.loads(line) for split in splits for line in (folder / f"{split}.jsonl").read_bytes().splitlines()]


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def exported(team, tmp_path):
    export_to_folder(team.lead, frozen(team), Contents.FULL, tmp_path)
    return tmp_path


def test_an_export_is_exact_in_jsonl_and_inert_in_csv(exported):
    rows = sorted(lines(exported, "test", "dev"), key=lambda row: row["id"])
    cells = [
        row
        for name in ("test.csv", "dev.csv")
        for row in csv.DictReader(io.StringIO(files(exported)[name].decode("utf-8-sig")))
    ]

    assert [row["text"] for row in rows] == TEXTS
    assert (rows[0]["labels"], rows[0]["slices"], rows[0]["source"]) == (
        {"queue": "billing"},
        {"source": "chat"},
        "human",
    )
    assert {"'=1+1", "无法登录 🙂"} < {row["text"] for row in cells}
    assert {(row["source"], row["slice.source"]) for row in cells} == {("human", "chat")}
    assert not any(b"needle" in data for data in files(exported).values())


def test_the_digest_is_the_documented_hash_of_the_canonical_form(team):
    publish_card(team.lead, team.project, quoting("Paid twice"))
    team.import_tickets(
        [{"id": "é", "text": "Hi", "channel": "chat", "date": "2021-09-30 19:20+02:00"}], slices=("channel",)
    )
    team.settle({"é": "billing"})
    gold = team.freeze()

    def line(value):
        return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()

    content = hashlib.sha256(line(["é", "", "Hi", {"channel": "chat"}])).hexdigest()
    ticket = {"content": content, "id": "é", "labels": {"queue": "billing"}, "source": "human", "split": "test"}
    ticket |= {"date": "2021-09-30T17:20:00+00:00", "several_issues": [], "stratum": 0}
    example = hashlib.sha256(line(["queue", "billing", "Paid twice"])).hexdigest()
    card = {"card": CARD, "examples": [example], "format": 2}
    assert gold.digest == hashlib.sha256(line(card) + b"\n" + line(ticket) + b"\n").hexdigest()


def test_an_untouched_export_verifies(team, exported):
    found = verify_folder(exported)

    assert (found.problems, found.digest) == ([], team.project.gold_sets.get().digest)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("test.jsonl", b"billing", b"outage"),
        ("dev.jsonl", b'"text":"', b'"text":"x'),
        ("card.yaml", b"money", b"cash"),
        ("test.jsonl", b"{", b"["),
    ],
)
def test_an_edit_is_found_even_when_the_files_hash_is_edited_to_match(exported, name, old, new):
    edited = (exported / name).read_bytes().replace(old, new, 1)
    (exported / name).write_bytes(edited)
    assert verify_folder(exported).problems == [f"{name} has changed since it was exported."]

    manifest = json.loads((exported / "manifest.json").read_text())
    manifest["files"][name] = hashlib.sha256(edited).hexdigest()
    (exported / "manifest.json").write_text(json.dumps(manifest))

    assert verify_folder(exported).problems


def test_a_missing_file_fails_and_a_folder_with_no_export_is_refused(exported):
    (exported / "dev.csv").unlink()
    (exported / "other").mkdir()

    assert verify_folder(exported).problems == ["dev.csv is missing."]
    with pytest.raises(Invalid, match="not a folder with an exported gold set"):
        verify_folder(exported / "other")


def test_inputs_only_is_the_same_whatever_the_labels(team, tmp_path):
    other = Team(name="other")
    export_to_folder(team.lead, frozen(team), Contents.INPUTS, tmp_path / "one")
    export_to_folder(other.lead, frozen(other, "security", "rule"), Contents.INPUTS, tmp_path / "two")

    assert files(tmp_path / "one") == files(tmp_path / "two")
    assert verify_folder(tmp_path / "one").problems == []


def test_an_engineer_gets_dev_with_labels_and_test_without(team, tmp_path):
    gold, engineer = frozen(team), team.add("engineer", "engineer")

    with pytest.raises(Forbidden):
        export_to_folder(engineer, gold, Contents.FULL, tmp_path)
    export_to_folder(engineer, gold, Contents.DEV_LABELS, tmp_path)

    assert {"labels" in row for row in lines(tmp_path, "dev")} == {True}
    assert {frozenset(row) for row in lines(tmp_path, "test")} == {frozenset({"id", "subject", "text", "slices"})}
    assert not any(b"billing" in files(tmp_path)[name] for name in ("test.csv", "manifest.json", "README.md"))
    assert verify_folder(tmp_path).problems == []


def test_a_set_that_was_tampered_with_is_not_exported(team, tmp_path):
    gold = frozen(team)
    gold.tickets.filter(key="t1").update(labels={"queue": "outage"})

    with pytest.raises(Conflict, match="no longer matches its digest"):
        export_to_folder(team.lead, gold, Contents.FULL, tmp_path)
    assert files(tmp_path) == {}


def test_a_folder_that_holds_something_is_left_alone(team, tmp_path):
    (tmp_path / "README.md").write_text("Mine")

    with pytest.raises(Invalid, match="not an empty folder"):
        export_to_folder(team.lead, frozen(team), Contents.FULL, tmp_path)
    assert files(tmp_path) == {"README.md": b"Mine"}


def test_whoever_exported_tickets_is_never_offered_them(team, tmp_path):
    gold = frozen(team, final="rule")
    team.start_round()
    assert team.leases(team.lead)

    export_to_folder(team.lead, gold, Contents.FULL, tmp_path)

    assert team.leases(team.lead) == []
    assert [len(team.label(agent, "billing")) for agent in (team.a, team.b)] == [len(TEXTS)] * 2


def test_the_zip_verifies_and_is_only_for_who_asked_while_they_may(team, tmp_path):
    frozen(team)
    other, client = team.add("lead-2", "lead"), team.client(team.lead)
    client.post(team.url("export", 1), {"contents": "full"})
    run_waiting_jobs()
    address = team.url("download", team.project.jobs.get(kind="export").pk)

    zipfile.ZipFile(io.BytesIO(client.get(address).getvalue())).extractall(tmp_path)

    assert verify_folder(tmp_path).problems == []
    assert team.project.events.filter(action="downloaded a gold set", user=team.lead).count() == 1
    assert team.client(other).get(address).status_code == 404
    add_member(other, team.project, "lead", Role.ENGINEER)
    assert client.get(address).status_code == 403


def test_a_manifest_does_not_tell_the_hidden_column_that_drew_a_round(team, tmp_path):
    frozen(team)
    team.import_tickets([{"id": "open", "text": "Still to label", "guess": "needle"}])
    team.start_round(population=Population(column="guess", value="needle", words="label"))
    first, second, elsewhere = tmp_path / "first", tmp_path / "second", Team(name="elsewhere")

    export_to_folder(team.lead, team.freeze("v2"), Contents.FULL, first)
    export_to_folder(elsewhere.lead, import_gold_set(elsewhere, first), Contents.FULL, second)

    for folder in (first, second):
        (drawn,) = json.loads((folder / "manifest.json").read_text())["rounds"]
        assert drawn["design"]["filter"] == {"words": "label", "hidden_column": True}


def test_converted_line_ends_do_not_verify_and_the_likely_cause_is_named(exported):
    lines = exported / "test.jsonl"
    lines.write_bytes(lines.read_bytes().replace(b"\n", b"\r\n"))

    found = verify_folder(exported)

    assert found.problems == ["test.jsonl has changed since it was exported."]
    assert "line ends" in found.notes[0]

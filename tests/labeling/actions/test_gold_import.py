import csv
import io
import json
import shutil
import tempfile
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.actions.gold_import import request_gold_import
from labeling.actions.label_import import request_label_import
from labeling.actions.ticket_import import request_ticket_import
from labeling.card import Card
from labeling.files.columns import ColumnChoice
from labeling.goldset import verify
from labeling.goldset.digest import GoldRow
from labeling.goldset.folder import Contents, write_folder
from labeling.goldset.verify import read_folder, verify_folder
from labeling.queries.erased import erasure_check
from labeling.queries.gold_sets import present_digest
from tests.support import first_version
from tests.support.erasing import erase
from tests.support.exports import exported, import_gold_set, quoting, zipped
from tests.support.scored import floor, frozen, predicted
from tests.support.team import CARD, Team
from tests.support.world import undone
from workspace.errors import Conflict, Invalid
from workspace.jobs.runner import run_waiting_jobs, wait_for

AWKWARD = ["007", "7", "NA", "null", "=1+1", "'=x", "@a", "-1+1", "+1", 'a,"b"', "a\nb", "a\u2028b\x85c", "2021-01-01"]
words = st.sampled_from(AWKWARD) | st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=12)
tickets = st.fixed_dictionaries(
    {
        "subject": st.just("") | words,
        "text": words,
        "channel": st.just("") | words,
        "date": st.none() | st.datetimes(datetime(2000, 1, 1), datetime(2026, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
        "label": st.sampled_from(["billing", "outage", "out_of_scope"]),
    }
)
DATA = ("test.jsonl", "dev.jsonl", "test.csv", "dev.csv", "card.yaml", "README.md")


def contents(folder):
    return {name: (folder / name).read_bytes() for name in DATA}


@pytest.mark.django_db
@settings(max_examples=15)
@given(
    st.dictionaries(st.sampled_from(AWKWARD[:10]), tickets, min_size=1, max_size=6), words, st.sampled_from([0, 0.3])
)
def test_any_set_comes_back_from_its_export_as_it_was(by_id, example, dev_share):
    with undone(), tempfile.TemporaryDirectory() as folder:
        team, other = Team(quoting(f"{example} …").as_data()), Team(name="other")
        lines = "\n".join(json.dumps({"id": key, **row, "label": None}, default=str) for key, row in by_id.items())
        upload = ("tickets.jsonl", io.BytesIO(lines.encode()))
        wait_for(request_ticket_import(team.lead, team.project, upload, ColumnChoice(slices=("channel",))))
        labels = "\n".join(json.dumps({"id": key, "label": row["label"]}) for key, row in by_id.items())
        wait_for(request_label_import(team.lead, team.project, ("l.jsonl", io.BytesIO(labels.encode())), "human"))
        gold = team.freeze(dev_share=dev_share, keep_duplicates=True)
        first = exported(team, gold, Path(folder, "first"))

        copy = import_gold_set(other, first)

        assert contents(exported(other, copy, Path(folder, "second"))) == contents(first)
        assert (copy.digest, copy.facts) == (gold.digest, gold.facts)
        stored = ("key", "subject", "text", "created", "fingerprint", "result__labels")
        assert [*other.project.tickets.order_by("key").values(*stored)] == [
            *team.project.tickets.order_by("key").values(*stored)
        ]
        assert {row.key: (row.labels["queue"], row.date) for row in read_folder(first).rows} == {
            key: (row["label"], row["date"].isoformat() if row["date"] else "") for key, row in by_id.items()
        }
        for name in ("test.csv", "dev.csv"):
            rows = csv.reader(io.StringIO((first / name).read_bytes().decode("utf-8-sig"), newline=""))
            assert [cell for row in rows for cell in row if cell.startswith(("=", "+", "@", "-1+"))] == []


def test_the_copy_scores_and_freezes_as_the_original_does(team, tmp_path):
    team.import_tickets(12)
    team.start_round()
    team.label(team.a, ["billing", "outage"])
    team.label(team.b, lambda text: "billing" if text == "Ticket 3" else "outage")
    team.decide(3, "billing")
    gold, other = team.freeze(), Team(name="other")

    copy = import_gold_set(other, exported(team, gold, tmp_path))

    runs = [each.evaluate(its, floor(0.5), predicted(["outage"] * 12)) for each, its in ((team, gold), (other, copy))]
    assert runs[0].scorecard == runs[1].scorecard
    assert other.freeze("v2", seed=5).digest == gold.digest
    assert other.client(other.lead).get(other.url("gold_set", 1)).status_code == 200


def test_erased_tickets_stay_erased_in_the_copy(team, tmp_path):
    gold, other = frozen(team, ["billing"] * 3), Team(name="other")
    erase(team, 2)

    copy = import_gold_set(other, exported(team, gold, tmp_path / "first"))

    assert (copy.digest, other.project.tickets.count()) == (gold.digest, 2)
    assert contents(exported(other, copy, tmp_path / "second")) == contents(tmp_path / "first")
    assert erasure_check(other.project)("2", "", "Ticket 2")
    assert other.client(other.lead).get(other.url("erasure", 1)).status_code == 200


def test_an_export_of_the_first_version_imports_with_its_digest(team):
    stated = json.loads((first_version.EXPORT / "manifest.json").read_text())

    assert import_gold_set(team, first_version.EXPORT).digest == stated["digest"]


def test_a_lead_imports_the_zip_on_a_page(team, tmp_path):
    gold, other = frozen(team, ["billing"] * 2), Team(CARD | {"task": "Something else."}, name="other")
    client, (name, file) = other.client(other.lead), zipped(exported(team, gold, tmp_path))
    file.name = name
    assert other.url("import_gold_set") in client.get(other.url("gold_sets")).text

    address = client.post(other.url("import_gold_set"), {"file": file}).url
    run_waiting_jobs()

    assert gold.digest in client.get(address, follow=True).text
    assert other.project.cards.latest("number").card.task == CARD["task"]


def test_what_cannot_be_imported_whole_changes_nothing(team, tmp_path):
    gold, other = frozen(team, ["billing"] * 2), Team(name="other")
    full = exported(team, gold, tmp_path / "full")
    edited, damaged = (shutil.copytree(full, tmp_path / name) for name in ("edited", "damaged"))
    (edited / "test.jsonl").write_bytes((full / "test.jsonl").read_bytes().replace(b"billing", b"outage"))
    (damaged / "manifest.json").write_text(
        (full / "manifest.json").read_text().replace('"dev_share": 0', '"x": 0, "dev_share": "a"')
    )

    for folder, cause in [
        (exported(team, gold, tmp_path / "part", Contents.DEV_LABELS), "lacks labels"),
        (edited, "does not verify"),
        (damaged, "damaged, at “options”"),
    ]:
        with pytest.raises(Invalid, match=cause):
            import_gold_set(other, folder)
    with pytest.raises(Invalid, match="nor a whole zip"):
        wait_for(request_gold_import(other.lead, other.project, ("test.csv", io.BytesIO(b"id,text"))))
    with pytest.raises(Conflict, match="has had no tickets"):
        import_gold_set(team, full)
    assert (other.project.tickets.count(), other.project.gold_sets.count()) == (0, 0)


@pytest.mark.parametrize(
    "flaw",
    [{"labels": {"queue": "unheard of"}}, {"source": "differ"}, {"text": "\0"}, {"date": "soon"}, {"stratum": 1}],
)
def test_a_row_that_goldgate_could_not_have_written_fails_even_with_its_digest(tmp_path, flaw):
    row = GoldRow("1", "", "Hi", "dev", {"queue": "billing"}, {}, "human", [])
    facts = {"format": 2, "name": "v1", "test": 0, "dev": 1, "slice_columns": [], "left_out": {"disputes": 0}}

    def problems(name, written):
        (tmp_path / name).mkdir()
        write_folder(tmp_path / name, Card.from_data(CARD), facts, [written], Contents.DEV_LABELS)
        return verify_folder(tmp_path / name).problems

    assert (problems("sound", row), len(problems("flawed", row._replace(**flaw)))) == ([], 1)


def test_a_zip_may_hold_the_folder_itself_and_may_not_unpack_to_too_much(team, tmp_path, monkeypatch):
    exported(team, frozen(team, ["billing"]), tmp_path / "v1")
    packed = Path(shutil.make_archive(str(tmp_path / "again"), "zip", tmp_path, "v1"))
    assert [row.text for row in read_folder(packed).rows] == ["Ticket 1"]

    monkeypatch.setattr(verify, "MAX_UNPACKED_BYTES", sum(e.file_size for e in zipfile.ZipFile(packed).filelist) - 1)
    with pytest.raises(Invalid, match="unpacks to more than"):
        read_folder(packed)


def test_strata_and_their_weights_go_out_and_come_back(team, tmp_path):
    gold, other = frozen(team, ["billing"] * 3), Team(name="other")
    strata = [{"stratum": 1, "population": 90, "test": 1}, {"stratum": 2, "population": 10, "test": 2}]
    gold.facts["design"] = {"kind": "stratified", "strata": strata}
    for key, stratum in (("1", 1), ("2", 2), ("3", 2)):
        gold.tickets.filter(key=key).update(stratum=stratum)
    gold.digest = present_digest(gold)
    gold.save()
    folder = exported(team, gold, tmp_path)

    copy = import_gold_set(other, folder)

    with (folder / "test.csv").open(encoding="utf-8-sig") as table:
        assert [row["weight"] for row in csv.DictReader(table)] == ["90.0", "5.0", "5.0"]
    assert (copy.digest, copy.facts["design"]) == (gold.digest, gold.facts["design"])
    manifest = folder / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"population": 90', '"population": 9'))
    assert verify_folder(folder).problems == ["The card and tickets do not give the digest in the manifest."]

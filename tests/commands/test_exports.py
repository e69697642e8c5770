import json

from tests.support.scored import floor, frozen, predicted
from tests.support.team import Team


def run(goldgate, *args):
    done = goldgate.execute([*map(str, args), "--json"], None)
    return done.returncode, json.loads(done.stdout)


def test_a_set_goes_out_and_into_another_project(goldgate, team, tmp_path):
    gold = frozen(team, ["billing"] * 3)
    Team(name="copy")
    run(goldgate, "export", "routing", "v1", tmp_path)

    status, told = run(goldgate, "import", "gold-set", "copy", tmp_path)

    assert (status, told["digest"], told["imported"]) == (0, gold.digest, 3)
    assert run(goldgate, "import", "gold-set", "copy", tmp_path)[0] == 2


def test_tables_are_written_to_new_files_only(goldgate, team, tmp_path):
    team.evaluate(frozen(team, ["billing"] * 2), floor(0.5), predicted(["billing", "outage"]))
    team.import_labels([{"id": 1, "rater": name, "label": "outage"} for name in ("x", "y")])
    judgments, slices = tmp_path / "judgments.csv", tmp_path / "slices.jsonl"

    assert run(goldgate, "export-table", "routing", "judgments", judgments)[1]["rows"] == 2
    assert run(goldgate, "export-slices", "routing", 1, slices)[0] == 0
    assert run(goldgate, "export-table", "routing", "disputes", slices)[0] == 2

    assert judgments.read_text("utf-8-sig").splitlines()[1].startswith("1,x,queue,outage,")
    assert json.loads(slices.read_text().splitlines()[0])["wrong"] == 1


def test_erase_only_previews_without_yes(goldgate, team, tmp_path):
    frozen(team, ["billing"] * 3, channels=["fax", "chat", "fax"])
    run(goldgate, "export", "routing", "v1", tmp_path)

    _, told = run(goldgate, "erase", "routing", "--by", "channel", "fax")
    assert (told["erased"], told["ids"], team.project.tickets.count()) == (False, ["1", "3"], 3)
    assert [copy["what"] for copy in told["copies"]] == ["Exported a gold set: v1"]

    assert run(goldgate, "erase", "routing", 1, 3, "--yes")[1]["tickets"] == 2
    assert run(goldgate, "erase", "routing", 1, "--yes")[1]["tickets"] == 0
    assert (run(goldgate, "erase", "routing", 9, "--yes")[0], team.project.tickets.count()) == (2, 1)

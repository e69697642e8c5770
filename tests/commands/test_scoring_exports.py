"""The documented promotion gate, in a project and on its export."""

import shutil

import pandas as pd
import pytest

from goldgate import offline
from tests.commands.examples import write_json
from tests.docs.reading import ROOT, Page
from tests.support.promotion import write_promotion_files

PAGE = Page(ROOT / "docs" / "evidence.md")
FILES = {"against": "live.csv", "training": "train.csv", "recent": "recent.csv"}


def test_the_promotion_gate_passes_and_its_export_gives_the_same_numbers(goldgate, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_promotion_files(tmp_path)
    shutil.copy(ROOT / "goldgate" / "demo" / "card.yaml", tmp_path)
    (tmp_path / "promotion.yaml").write_text(PAGE.files()["promotion.yaml"])
    *setting_up, evaluation = (each.arguments for each in PAGE.commands() if each.runs)
    for arguments in setting_up:
        goldgate.run(*arguments)

    stored = goldgate.json(*evaluation, status=None)

    assert (stored["verdict"], len(stored["criteria"])) == ("PASS", 20), stored["reason"]
    assert goldgate.json("provenance", "chat", 1)["missing"] == []
    goldgate.run("export", "chat", "v1", "export")
    frames = {kind: pd.read_csv(name) for kind, name in FILES.items()}
    scored = offline.score("export", "promotion.yaml", pd.read_csv("next.csv").set_index("id"), **frames)
    for part in ("verdict", "criteria", "slices", "questions", "baselines", "drift", "groups", "leakage"):
        assert scored[part] == stored[part]
    assert (scored["attempt"], scored["counts_attempts"]) == (None, False)


@pytest.fixture
def exported(goldgate, example, tmp_path):
    example.freeze(["billing", "outage"] * 20)
    goldgate.run("export", "p", "v1", tmp_path / "export")
    return tmp_path / "export"


def test_the_command_needs_no_database_and_says_that_it_counts_no_attempts(example, exported, installation):
    options = example.evaluation(["outage"] * 40, {"metric": "accuracy", "at_least": 0.9})[3:]
    printed = installation.run("score", exported, *options, status=1).stdout
    assert printed.startswith("FAIL: ")
    assert "counts no attempts" in printed
    assert "Attempt 1" not in printed
    assert list(installation.home.iterdir()) == []


def test_a_notebook_may_pass_rows_and_a_plan_as_data(exported):
    rows = [{"id": n, "label": "billing" if n < 30 else None} for n in range(40)]
    found = offline.score(exported, {"criteria": [{"metric": "coverage", "at_least": 0.5}]}, rows)
    assert (found["verdict"], found["criteria"][0]["value"]) == ("PASS", 0.75)


def test_an_edited_export_and_one_without_labels_are_refused(goldgate, example, exported, tmp_path):
    options = example.evaluation(["outage"] * 40, {"metric": "accuracy", "at_least": 0.9})[3:]
    goldgate.run("export", "p", "v1", tmp_path / "inputs", "--inputs-only")
    assert "withholds the labels of test" in goldgate.run("score", tmp_path / "inputs", *options, status=2).stderr
    (exported / "test.jsonl").write_text((exported / "test.jsonl").read_text().replace("billing", "outage"))
    assert "does not verify" in goldgate.run("score", exported, *options, status=2).stderr


def test_banking77s_two_classifiers_give_the_known_paired_counts_and_leaks(goldgate, public_data, tmp_path):
    folder = public_data / "banking77"
    goldgate.run("project", "create", "p", "--card", folder / "card.yaml")
    goldgate.run("import", "tickets", "p", folder / "tickets.csv")
    goldgate.run("import", "labels", "p", folder / "final-labels.csv", "--final", "human")
    goldgate.run("freeze", "p", "v1", "--dev-share", 0, "--keep-duplicates")
    criteria = [{"metric": name, "change": True, "at_least": -0.01} for name in ("accuracy", "macro_f1")]
    command = "evaluate", "p", "v1", "--plan", write_json(tmp_path / "plan.json", {"criteria": criteria})
    files = "--predictions", folder / "predictions-chars.csv", "--training", folder / "train.csv"

    found = goldgate.json(*command, *files, "--against", folder / "predictions-words.csv", status=None)

    paired = found["questions"][0]["comparison"]
    assert (paired["differ"], paired["fixed"], paired["broken"]) == (183, 77, 61)
    assert [each["value"] for each in found["criteria"]] == pytest.approx([16 / 3080, 0.90560 - 0.90039], abs=1e-5)
    assert (found["criteria"][0]["verdict"], found["training"]["identical"]) == ("PASS", 7)
    again = goldgate.json(*command, *files[:2], "--against-candidate", "predictions-words", status=None)
    assert again["run"] == found["run"]

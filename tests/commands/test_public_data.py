"""The figures here were published with the data, or computed from it without Goldgate."""

import csv

import pytest

from tests.commands.examples import counts, write_json
from tests.evaluation.scoring.samples import few_draws

HINT3_METRICS = ("accuracy", "weighted_f1", "in_scope_accuracy", "out_of_scope_recall")


def create(goldgate, folder):
    goldgate.run("project", "create", "p", "--card", folder / "card.yaml")
    return goldgate.json("import", "tickets", "p", folder / "tickets.csv")


def freeze_as_published(goldgate, folder):
    goldgate.run("import", "labels", "p", folder / "final-labels.csv", "--final", "human")
    return goldgate.json("freeze", "p", "v1", "--dev-share", 0, "--keep-duplicates")


@pytest.fixture
def evaluate(goldgate, tmp_path):
    def scorecard(predictions, metrics, **plan):
        criteria = [{"metric": metric, "at_least": 0.5} for metric in metrics]
        file = write_json(tmp_path / "plan.json", {"criteria": criteria, **plan})
        return goldgate.json("evaluate", "p", "v1", "--plan", file, "--predictions", predictions, status=None)

    return scorecard


def test_senti4sd_has_its_known_agreement_and_freezes_only_once_disputes_are_settled(goldgate, public_data, tmp_path):
    folder = public_data / "senti4sd"
    assert create(goldgate, folder)["imported"] == 4423
    goldgate.run("import", "labels", "p", folder / "labels.csv")

    found = goldgate.json("agreement", "p")["questions"]["sentiment"]
    assert (found["tickets"], found["agreed"], found["disputed"]) == (4423, 3380, 1043)
    assert found["alpha"]["value"] == pytest.approx(0.76148, abs=5e-6)
    assert found["alpha"]["low"] < 0.76148 < found["alpha"]["high"]

    assert goldgate.json("freeze", "p", "v1", "--keep-duplicates", status=2)["disputes"] == 1043
    agreed = goldgate.json("freeze", "p", "agreed", "--agreed-only", "--keep-duplicates")
    assert (agreed["test"] + agreed["dev"], agreed["left_out"]["disputes"]) == (3380, 1043)

    frozen = freeze_as_published(goldgate, folder)
    assert frozen["test"] + frozen["dev"] == 4423
    goldgate.run("export", "p", "v1", tmp_path / "export")
    assert goldgate.json("verify", tmp_path / "export")["digest"] == frozen["digest"]


@few_draws()
def test_every_cell_of_the_published_hint3_table_comes_out(goldgate, evaluate, public_data):
    folder = public_data / "hint3-mattress"
    create(goldgate, folder)
    assert freeze_as_published(goldgate, folder)["test"] == 397
    with (folder / "published.csv").open() as file:
        published = list(csv.DictReader(file))

    assert len(published) == 45
    for row in published:
        predictions = folder / f"predictions-{row['system']}.csv"
        found = evaluate(predictions, HINT3_METRICS, threshold=float(row["threshold"]))["criteria"]
        expected = [float(row[metric]) for metric in HINT3_METRICS]
        assert [each["value"] for each in found] == pytest.approx(expected, abs=1e-12), row


def test_banking77_gives_its_known_counts(goldgate, evaluate, public_data):
    folder = public_data / "banking77"
    create(goldgate, folder)
    freeze_as_published(goldgate, folder)

    for system, correct, macro_f1 in (("chars", 2789, 0.90560), ("words", 2773, 0.90039)):
        scorecard = evaluate(folder / f"predictions-{system}.csv", ["macro_f1"])
        assert counts(scorecard, "all") == (3080, 3080, 0, 3080 - correct)
        assert scorecard["criteria"][0]["value"] == pytest.approx(macro_f1, abs=5e-6)
    for file in ("predictions-chars.csv", "probabilities-chars.csv"):
        assert counts(evaluate(folder / file, ["coverage"], threshold=0.8), "all") == (3080, 2002, 1078, 17)

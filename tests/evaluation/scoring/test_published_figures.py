import csv

import pytest

from labeling.card import Card, spelling
from tests.evaluation.scoring.samples import NONE, few_draws, measured, tickets


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def load(folder, system):
    data = Card.read((folder / "card.yaml").read_bytes(), "card.yaml").as_data()
    card = Card.from_data(data | {"questions": [data["questions"][0] | {"key": "queue"}]})
    keys = card.questions[0].label_keys
    codes = {word: keys.index(k) if k in keys else NONE for word, k in card.spellings(card.questions[0]).items()}
    gold = rows(folder / "final-labels.csv")
    by_id = {row["id"]: row for row in rows(folder / f"predictions-{system}.csv")}
    predicted = [by_id[row["id"]] for row in gold]
    truth, answer = ([codes[spelling(row["label"])] for row in each] for each in (gold, predicted))
    return tickets(truth, answer, confidence=[float(row["confidence"]) for row in predicted]), card


@pytest.mark.parametrize("system", ["bert", "dialogflow", "haptik", "luis", "rasa"])
def test_every_cell_of_the_published_hint3_table_is_reproduced(public_data, system):
    folder = public_data / "hint3-mattress"
    inputs, card = load(folder, system)
    published = [row for row in rows(folder / "published.csv") if row["system"] == system]
    assert len(published) == 9
    for row in published:
        for metric in ("accuracy", "weighted_f1", "in_scope_accuracy", "out_of_scope_recall"):
            with few_draws():
                found = measured(metric, inputs, card, threshold=float(row["threshold"]))
            assert found.value == pytest.approx(float(row[metric]), abs=1e-12)


@pytest.mark.parametrize(("system", "correct", "macro_f1"), [("chars", 2789, 0.90560), ("words", 2773, 0.90039)])
def test_banking77_gives_its_known_counts(public_data, system, correct, macro_f1):
    inputs, card = load(public_data / "banking77", system)
    assert measured("accuracy", inputs, card).numerator == correct
    assert measured("macro_f1", inputs, card).value == pytest.approx(macro_f1, abs=5e-6)


def test_banking77_at_a_threshold_answers_2002_and_gets_17_wrong(public_data):
    inputs, card = load(public_data / "banking77", "chars")
    found = [measured(name, inputs, card, threshold=0.8).numerator for name in ("coverage", "errors")]
    assert found == [2002, 17]

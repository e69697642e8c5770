"""Seeded, generated files for the benchmark. The labels and predictions are simulated."""

import csv
import json
import random
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

LABELS = ["security", "outage", "access", "billing", "howto"]
RARE_WORD = "chargeback"
_WORDS = """account again app broken cancel card charge code customer dashboard delay email error export help
invoice link locked login missing order page password payment plan please refund report reset screen
server slow still support team thanks today update urgent when why with""".split()  # noqa: SIM905


class _Simulation:
    def __init__(self, seed: int | str) -> None:
        self.rng = random.Random(seed)

    def mostly(self, label: str) -> str:
        return label if self.rng.random() < 0.9 else self.rng.choice(LABELS)

    def answer(self, label: str) -> tuple[str, float]:
        return self.mostly(label), round(self.rng.random() ** 0.2, 4)

    def text(self, n: int) -> str:
        return f"{n} {RARE_WORD * (n % 100 == 0)} {' '.join(self.rng.choices(_WORDS, k=60))}"[:300]

    def write_answers(self, truth: Mapping[int, str], final: Path, *predictions: Path) -> None:
        _table(final, ["id", "label"], truth.items())
        for file in predictions:
            _table(file, ["id", "label", "confidence"], ((n, *self.answer(label)) for n, label in truth.items()))


def write_inputs(folder: Path, tickets: int, seed: int) -> None:
    """Half the tickets get two judgments each. All get a final label and two models' predictions."""
    make = _Simulation(seed)
    truth = dict(enumerate(make.rng.choices(LABELS, k=tickets)))
    _table(folder / "tickets.csv", ["id", "text", "region"], ((n, make.text(n), f"r{n % 50}") for n in truth))
    judged = ((n, rater, make.mostly(truth[n])) for n in range(tickets // 2) for rater in ("r1", "r2"))
    _table(folder / "labels.csv", ["id", "rater", "label"], judged)
    make.write_answers(truth, folder / "final.csv", folder / "predictions.csv", folder / "incumbent.csv")
    others = range(tickets, tickets + max(100, min(tickets, 100_000) // 2))
    _table(folder / "training.csv", ["text", "region"], ((make.text(n), f"r{n % 25}") for n in others))
    recent = ((n, make.text(n), f"r{n % 50}", *make.answer(make.rng.choice(LABELS))) for n in others)
    _table(folder / "recent.csv", ["id", "text", "region", "label", "confidence"], recent)
    criteria = [{"metric": "macro_f1", "at_least": 0.5}, {"metric": "coverage", "at_least": 0.5}]
    (folder / "card.json").write_text(json.dumps(card_with(LABELS)))
    (folder / "plan.json").write_text(json.dumps({"threshold": 0.5, "criteria": criteria}))


def write_pool(folder: Path, tickets: int, seed: int) -> None:
    """As many tickets again, which arrive later. Their column `routed` holds a rule's label."""
    make = _Simulation(f"pool {seed}")
    truth = dict(enumerate(make.rng.choices(LABELS, k=tickets), 3 * tickets))
    rows = ((n, make.text(n), f"r{n % 50}", make.mostly(label)) for n, label in truth.items())
    _table(folder / "pool.csv", ["id", "text", "region", "routed"], rows)
    make.write_answers(truth, folder / "pool-final.csv", folder / "new.csv", folder / "old.csv")


def card_with(labels: Sequence[str]) -> dict[str, Any]:
    return {"task": "Route tickets.", "questions": [{"key": "queue", "labels": labels, "precedence": labels}]}


def id_in(text: str) -> str:
    """A generated ticket's text opens with its id."""
    return text.partition(" ")[0]


def _table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])

"""Seeded, generated files for the benchmark. The labels and predictions are simulated."""

import csv
import json
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

LABELS = ["security", "outage", "access", "billing", "howto"]
RARE_WORD = "chargeback"
_WORDS = """account again app broken cancel card charge code customer dashboard delay email error export help
invoice link locked login missing order page password payment plan please refund report reset screen
server slow still support team thanks today update urgent when why with""".split()  # noqa: SIM905


def write_inputs(folder: Path, tickets: int, seed: int) -> None:
    """Half the tickets get two judgments each. All get a final label and two models' predictions."""
    rng = random.Random(seed)
    truth = rng.choices(LABELS, k=tickets)

    def mostly(label: str, share: float) -> str:
        return label if rng.random() < share else rng.choice(LABELS)

    def answer(label: str) -> tuple[str, float]:
        return mostly(label, 0.9), round(rng.random() ** 0.2, 4)

    def text(n: int) -> str:
        return f"{n} {RARE_WORD * (n % 100 == 0)} {' '.join(rng.choices(_WORDS, k=60))}"[:300]

    rows = range(tickets)
    _table(folder / "tickets.csv", ["id", "text", "region"], ((n, text(n), f"r{n % 50}") for n in rows))
    judged = ((n, rater, mostly(truth[n], 0.9)) for n in rows[: tickets // 2] for rater in ("r1", "r2"))
    _table(folder / "labels.csv", ["id", "rater", "label"], judged)
    _table(folder / "final.csv", ["id", "label"], enumerate(truth))
    for name in ("predictions.csv", "incumbent.csv"):
        _table(folder / name, ["id", "label", "confidence"], ((n, *answer(truth[n])) for n in rows))
    others = range(tickets, tickets + max(100, min(tickets, 100_000) // 2))
    _table(folder / "training.csv", ["text", "region"], ((text(n), f"r{n % 25}") for n in others))
    recent = ((n, text(n), f"r{n % 50}", *answer(rng.choice(LABELS))) for n in others)
    _table(folder / "recent.csv", ["id", "text", "region", "label", "confidence"], recent)
    card = {"task": "Route tickets.", "questions": [{"key": "queue", "labels": LABELS, "precedence": LABELS}]}
    criteria = [{"metric": "macro_f1", "at_least": 0.5}, {"metric": "coverage", "at_least": 0.5}]
    (folder / "card.json").write_text(json.dumps(card))
    (folder / "plan.json").write_text(json.dumps({"threshold": 0.5, "criteria": criteria}))


def _table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])

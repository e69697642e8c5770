"""The files that a walk is given: generated ones, or public data."""

import csv
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.inputs import write_inputs, write_pool

LARGE = 500_000  # From here on only importing, agreement, scoring and exporting are timed through every interface.


@dataclass(frozen=True)
class Inputs:
    """A step is left out when its file is missing."""

    tickets: int
    card: Path
    texts: Path
    final: Path
    plan: Path
    slices: tuple[str, ...] = ()
    judgments: Path | None = None
    predictions: Path | None = None
    incumbent: Path | None = None
    training: Path | None = None
    recent: Path | None = None

    @property
    def is_large(self) -> bool:
        return self.tickets >= LARGE

    @property
    def has_pool(self) -> bool:
        """Whether there is all that the steps beyond the main job need."""
        return bool(self.slices) and not self.is_large

    def generated(self, name: str) -> Path:
        return self.texts.with_name(name)

    def document(self, name: str, content: dict[str, Any]) -> Path:
        (file := self.generated(name)).write_text(json.dumps(content))
        return file

    def plan_with(self, name: str, **changes: Any) -> Path:
        return self.document(name, json.loads(self.plan.read_text()) | changes)


def column(file: Path, name: str = "label") -> dict[str, str]:
    """By ticket id."""
    with file.open(newline="") as lines:
        return {row["id"]: row[name] for row in csv.DictReader(lines)}


def generate(folder: Path, tickets: int, seed: int) -> Inputs:
    names = "card.json tickets.csv final.csv plan.json labels.csv predictions.csv incumbent.csv training.csv recent.csv"
    files = [folder / name for name in names.split()]
    inputs = Inputs(tickets, *files[:4], ("region",), *files[4:])
    write_inputs(folder, tickets, seed)
    if inputs.has_pool:
        write_pool(folder, tickets, seed)
    return inputs


def public(data: Path, plan: Path) -> Iterator[tuple[str, Inputs]]:
    def usual(name: str) -> list[Path]:
        return [*(data / name / file for file in ("card.yaml", "tickets.csv", "final-labels.csv")), plan]

    banking = {"predictions": "probabilities-chars", "incumbent": "predictions-words", "training": "train"}
    files = {role: data / "banking77" / f"{name}.csv" for role, name in banking.items()}
    yield "BANKING77", Inputs(3080, *usual("banking77"), **files)
    yield "Senti4SD", Inputs(4423, *usual("senti4sd"), judgments=data / "senti4sd" / "labels.csv")

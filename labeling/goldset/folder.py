"""Writing a gold set as a folder of files."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Any

import orjson

from labeling.card import Card
from labeling.goldset.data_card import data_card
from labeling.goldset.digest import DEV, FORMAT, SPLITS, Digest, GoldRow
from workspace.tables.write import write_csv

MANIFEST = "manifest.json"
CARD = "card.yaml"
DATA_FILES = (*(f"{split}.{ending}" for split in SPLITS for ending in ("jsonl", "csv")), CARD)

# The facts about a set that say nothing of its labels.
_LABEL_FREE = ("name", "version", "test", "dev", "slice_columns")


class Contents(StrEnum):
    FULL = "full"
    DEV_LABELS = "dev_labels"
    INPUTS = "inputs"

    def labels(self, split: str) -> bool:
        return self is Contents.FULL or (self is Contents.DEV_LABELS and split == DEV)


def write_folder(
    folder: Path, card: Card, facts: dict[str, Any], rows: Iterable[GoldRow], contents: Contents
) -> dict[str, Any]:
    """Takes the rows in order of id, and returns the manifest. Its digest covers what the folder holds."""
    digest = Digest(card)
    with ExitStack() as stack:
        files = {split: stack.enter_context((folder / f"{split}.jsonl").open("wb")) for split in SPLITS}
        for row in rows:
            line: dict[str, Any] = {"id": row.key, "subject": row.subject, "text": row.text, "slices": row.slices}
            if contents.labels(row.split):
                line |= {"labels": row.labels, "source": row.source, "several_issues": row.several}
                digest.add(row)
            else:
                digest.add(row._replace(labels=None))
            files[row.split].write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
    for split in SPLITS:
        questions = [question.key for question in card.questions] if contents.labels(split) else []
        _write_table(folder, split, questions, facts["slice_columns"])
    (folder / CARD).write_text(card.as_yaml(), encoding="utf-8", newline="\n")

    told = facts if contents is Contents.FULL else {name: facts[name] for name in _LABEL_FREE}
    manifest = {"format": FORMAT, "contents": contents.value, **told, "digest": digest.hex()}
    manifest["files"] = {name: file_digest(folder / name) for name in DATA_FILES}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    (folder / "README.md").write_text(data_card(card, manifest), encoding="utf-8")
    return manifest


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _write_table(folder: Path, split: str, questions: list[str], columns: list[str]) -> None:
    own = ["id", "subject", "text", *questions, *(["source"] if questions else [])]
    taken = {name.casefold() for name in own}
    header = own + [f"slice.{name}" if name.casefold() in taken else name for name in columns]

    def cells() -> Iterator[list[str]]:
        with (folder / f"{split}.jsonl").open("rb") as lines:
            for row in map(orjson.loads, lines):
                labels = [*(row["labels"][key] for key in questions), row["source"]] if questions else []
                yield [row["id"], row["subject"], row["text"], *labels, *(row["slices"][c] for c in columns)]

    write_csv(folder / f"{split}.csv", header, cells())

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
from labeling.goldset.digest import DEV, SPLITS, Digest, GoldRow
from labeling.goldset.schema import Schema
from workspace.tables.write import write_csv

MANIFEST = "manifest.json"
CARD = "card.yaml"
DATA_FILES = (*(f"{split}.{ending}" for split in SPLITS for ending in ("jsonl", "csv")), CARD)

# The facts about a set that say nothing of its labels.
_LABEL_FREE = ("format", "name", "version", "test", "dev", "slice_columns", "erased_examples")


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
    digest, schema = Digest(card, facts["format"], facts["erased_examples"]), Schema()
    erased = dict.fromkeys(SPLITS, 0)
    with ExitStack() as stack:
        files = {split: stack.enter_context((folder / f"{split}.jsonl").open("wb")) for split in SPLITS}
        for row in rows:
            line: dict[str, Any] = {"id": row.key, "subject": row.subject, "text": row.text, "slices": row.slices}
            if contents.labels(row.split):
                line |= {"labels": row.labels, "source": row.source, "several_issues": row.several}
            if contents is not Contents.FULL:  # Whoever gave the rows has checked the digest of the whole.
                digest.add(row if contents.labels(row.split) else row._replace(labels=None))
            if row.erased:
                line["erased"] = row.erased
                erased[row.split] += 1
            schema.add(row)
            files[row.split].write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
    for split in SPLITS:
        questions = [question.key for question in card.questions] if contents.labels(split) else []
        _write_table(folder, split, questions, facts["slice_columns"])
    (folder / CARD).write_text(card.as_yaml(), encoding="utf-8", newline="\n")

    if contents is not Contents.FULL:
        facts = {name: facts[name] for name in _LABEL_FREE} | {"digest": digest.hex()}
    manifest = {"format": facts["format"], "contents": contents.value, **facts, "erased": erased}
    manifest["files"] = {name: file_digest(folder / name) for name in DATA_FILES}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    (folder / "README.md").write_text(schema.header(card, manifest) + data_card(card, manifest), encoding="utf-8")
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

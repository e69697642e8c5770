"""Writing a gold set as a folder of files."""

import hashlib
import json
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from enum import StrEnum
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, cast

from labeling.card import Card
from labeling.goldset.data_card import data_card
from labeling.goldset.digest import DEV, SPLITS, Digest, GoldRow
from labeling.goldset.lines import as_line, stratum_weights
from labeling.goldset.schema import Schema
from labeling.goldset.sheet import Sheet
from workspace.tables.write import BUFFER_BYTES, open_csv
from workspace.zips import NewZip

MANIFEST = "manifest.json"
CARD = "card.yaml"
README = "README.md"
DATA_FILES = (*(f"{split}.{ending}" for split in SPLITS for ending in ("jsonl", "csv")), CARD)

# The facts about a set that say nothing of its labels.
_LABEL_FREE = ("format", "name", "version", "test", "dev", "slice_columns", "erased_examples", "design")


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
    digest, schema, weights = Digest(card, facts), Schema(), stratum_weights(facts)
    erased, partial = dict.fromkeys(SPLITS, 0), contents is not Contents.FULL
    labeled = {split: contents.labels(split) for split in SPLITS}
    sheets = {
        split: Sheet(card.questions if labeled[split] else (), facts["slice_columns"], weights) for split in SPLITS
    }
    with ExitStack() as stack:
        exact = {split: stack.enter_context((folder / f"{split}.jsonl").open("wb", BUFFER_BYTES)) for split in SPLITS}
        inert = {
            split: stack.enter_context(open_csv(folder / f"{split}.csv", sheets[split].header)) for split in SPLITS
        }
        for row in rows:
            split = row.split
            if not labeled[split]:
                row = row._replace(labels=None)
            if partial:  # Whoever gave the rows has checked the digest of the whole.
                digest.add(row)
            if row.erased:
                erased[split] += 1
            schema.add(row)
            exact[split].write(as_line(row, weights))
            inert[split].write(sheets[split].line(row))
    if partial:
        facts = _without_labels(facts, contents) | {"digest": digest.hex()}
    manifest = {"format": facts["format"], "contents": contents.value, **facts, "erased": erased}
    (folder / CARD).write_text(card.as_yaml(), encoding="utf-8", newline="\n")
    manifest["files"] = {name: file_digest(folder / name) for name in DATA_FILES}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    (folder / README).write_text(schema.header(card, manifest) + data_card(card, manifest), encoding="utf-8")
    return manifest


def pack(folder: Path, into: IO[bytes]) -> None:
    with NewZip(into) as archive:
        for name in (MANIFEST, README, *DATA_FILES):
            if (folder / name).is_file():
                archive.write(folder / name, name)
    into.seek(0)


def file_digest(path: Path | zipfile.Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(cast(BufferedReader, file), "sha256").hexdigest()


def _without_labels(facts: dict[str, Any], contents: Contents) -> dict[str, Any]:
    told = {name: facts[name] for name in _LABEL_FREE if name in facts}
    if contents is Contents.DEV_LABELS:  # A score on dev reads this, and the set's page tells it to engineers.
        told["left_out"] = {"disputes": facts["left_out"]["disputes"]}
    return told

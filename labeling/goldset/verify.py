"""Checking an exported folder against its manifest, with no database."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from labeling.card import Card
from labeling.goldset.digest import FORMAT, SPLITS, Digest, GoldRow
from labeling.goldset.folder import CARD, DATA_FILES, MANIFEST, file_digest
from workspace.errors import Invalid


@dataclass(frozen=True)
class Verification:
    digest: str | None  # as the manifest states it
    problems: list[str]


def verify_folder(folder: Path) -> Verification:
    if not any((folder / name).is_file() for name in (MANIFEST, *DATA_FILES[:-1])):
        raise Invalid(f"{folder} is not a folder with an exported gold set. If it is a zip, unpack it first.")
    if missing := [f"{name} is missing." for name in (MANIFEST, *DATA_FILES) if not (folder / name).is_file()]:
        return Verification(None, missing)
    try:
        manifest = orjson.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise Invalid(f"This export has format {manifest['format']}. Upgrade Goldgate to read it.")
        stated = {name: manifest[name] for name in ("digest", *SPLITS)}
        changed = [name for name in DATA_FILES if file_digest(folder / name) != manifest["files"][name]]
    except (ValueError, KeyError, TypeError):
        return Verification(None, [f"{MANIFEST} is damaged."])
    problems = [f"{name} has changed since it was exported." for name in changed]
    return Verification(stated["digest"], problems or _content_problems(folder, stated))


def _content_problems(folder: Path, stated: dict[str, Any]) -> list[str]:
    """Catches an edit even when the file's hash in the manifest was edited to match."""
    try:
        digest = Digest(Card.read((folder / CARD).read_bytes(), CARD))
        splits = {split: _rows(folder, split) for split in SPLITS}
        for row in sorted((row for rows in splits.values() for row in rows), key=lambda row: row.key):
            digest.add(row)
    except (Invalid, ValueError, KeyError, TypeError):
        return ["The card or a JSONL file is damaged."]
    problems = [
        f"{split}.jsonl has {len(rows):,} tickets, and the manifest says {stated[split]}."
        for split, rows in splits.items()
        if len(rows) != stated[split]
    ]
    if digest.hex() != stated["digest"]:
        problems.append("The card and tickets do not give the digest in the manifest.")
    return problems


def _rows(folder: Path, split: str) -> list[GoldRow]:
    with (folder / f"{split}.jsonl").open("rb") as lines:
        return [
            GoldRow(row["id"], row["subject"], row["text"], split, row.get("labels"), row["slices"], "", [])
            for row in map(orjson.loads, lines)
        ]

"""Reading an exported folder and checking it against its manifest, with no database."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from labeling.card import Card
from labeling.goldset.digest import FORMAT, SPLITS, Digest, GoldRow
from labeling.goldset.folder import CARD, DATA_FILES, MANIFEST, file_digest
from workspace.errors import Invalid, Problem
from workspace.text import counted


@dataclass(frozen=True)
class Export:
    card: Card
    manifest: dict[str, Any]
    rows: list[GoldRow]  # in order of id


@dataclass(frozen=True)
class Verification:
    digest: str | None  # as the manifest states it
    problems: list[str]
    notes: list[str] = field(default_factory=list)
    export: Export | None = None  # if there is no problem


def read_folder(folder: Path) -> Export:
    found = verify_folder(folder)
    if found.export is None:
        raise Invalid("The export does not verify. Export the gold set again.", map(Problem, found.problems))
    return found.export


def verify_folder(folder: Path) -> Verification:
    if not any((folder / name).is_file() for name in (MANIFEST, *DATA_FILES[:-1])):
        raise Invalid(f"{folder} is not a folder with an exported gold set. If it is a zip, unpack it first.")
    if missing := [f"{name} is missing." for name in (MANIFEST, *DATA_FILES) if not (folder / name).is_file()]:
        return Verification(None, missing)
    try:
        manifest = orjson.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise Invalid(f"This export has format {manifest['format']}. Upgrade Goldgate to read it.")
        digest, *sizes = (manifest[name] for name in ("digest", *SPLITS))
        changed = [name for name in DATA_FILES if file_digest(folder / name) != manifest["files"][name]]
    except (ValueError, KeyError, TypeError):
        return Verification(None, [f"{MANIFEST} is damaged."])
    if changed:
        return Verification(digest, [f"{name} has changed since it was exported." for name in changed])

    # What follows catches an edit even when the file's hash in the manifest was edited to match.
    try:
        card, splits = Card.read((folder / CARD).read_bytes(), CARD), [_rows(folder, split) for split in SPLITS]
        export = Export(card, manifest, sorted((row for rows in splits for row in rows), key=lambda row: row.key))
        found = _digest_of(export)
    except (Invalid, ValueError, KeyError, TypeError):
        return Verification(digest, ["The card or a JSONL file is damaged."])
    problems = [
        f"{split}.jsonl has {len(rows):,} tickets, and the manifest says {size}."
        for split, rows, size in zip(SPLITS, splits, sizes, strict=True)
        if len(rows) != size
    ]
    if found != (manifest.get("digest_after_erasure", digest) if manifest["format"] == 1 else digest):
        problems.append("The card and tickets do not give the digest in the manifest.")
    return Verification(digest, problems) if problems else Verification(digest, [], _notes(export, found), export)


def _digest_of(export: Export) -> str:
    digest = Digest(export.card, export.manifest["format"], export.manifest.get("erased_examples", ()))
    for row in export.rows:
        # A text beside the digest that stands in for it would go unchecked.
        digest.add(row._replace(erased="") if row.erased and (row.subject or row.text) else row)
    return digest.hex()


def _notes(export: Export, found: str) -> list[str]:
    notes = []
    if erased := sum(bool(row.erased) for row in export.rows):
        notes.append(f"Erased: {counted(erased, 'ticket')}.")
    if found != export.manifest["digest"]:
        notes.append(
            "That digest names the set, but has format 1 and cannot be computed without what was erased. "
            f"What was checked is the digest after erasure, {found}."
        )
    return notes


def _rows(folder: Path, split: str) -> list[GoldRow]:
    with (folder / f"{split}.jsonl").open("rb") as lines:
        return [
            GoldRow(
                *(row["id"], row["subject"], row["text"], split, row.get("labels"), row["slices"]),
                *(row.get("source", ""), row.get("several_issues", []), row.get("erased", "")),
            )
            for row in map(orjson.loads, lines)
        ]

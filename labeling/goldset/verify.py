"""Reading an export, as a folder or a zip, and checking it against its manifest. It needs no database."""

import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import orjson

from labeling.card import Card
from labeling.goldset.digest import FORMAT, SPLITS, Digest, GoldRow
from labeling.goldset.folder import CARD, DATA_FILES, MANIFEST, Contents, file_digest
from labeling.goldset.lines import from_line, is_sound, stratum_weights
from workspace.errors import Invalid, Problem
from workspace.tables.limits import MAX_ROWS, MAX_UNPACKED_BYTES
from workspace.text import counted

Folder = Path | zipfile.Path

_LONGEST = 20_000_000  # bytes in the manifest, the card or one ticket's line
_RESAVED = "A spreadsheet changes a file by saving it. So does Git with line ends, unless .gitattributes has “* -text”."
_MALFORMED = (ValueError, KeyError, TypeError, AttributeError, OverflowError)


@dataclass(frozen=True)
class Export:
    card: Card
    manifest: dict[str, Any]
    rows: list[GoldRow]  # in order of id


@dataclass(frozen=True)
class Verification:
    digest: str | None  # the one that was checked
    problems: list[str]
    notes: list[str] = field(default_factory=list)
    export: Export | None = None  # if there is no problem


def read_folder(source: Path | IO[bytes]) -> Export:
    """Takes a folder or a zip, and refuses one that does not verify."""
    found = verify_folder(source)
    if found.export is None:
        raise Invalid(
            "The export does not verify. Export the gold set again.", map(Problem, found.problems + found.notes)
        )
    return found.export


def verify_folder(source: Path | IO[bytes]) -> Verification:
    name = str(source) if isinstance(source, Path) else "This"
    if isinstance(source, Path) and source.is_dir():
        return _verify(source, name)
    if not zipfile.is_zipfile(source):
        raise Invalid(f"{name} is neither a folder nor a whole zip. Give all of the export, not one of its files.")
    try:
        with zipfile.ZipFile(source) as archive:
            if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Invalid(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 2**30} GB.")
            # Whoever zips the folder again gets its name in front.
            inner = [each.removesuffix(MANIFEST) for each in archive.namelist() if each.endswith(f"/{MANIFEST}")]
            return _verify(zipfile.Path(archive, inner[0] if len(inner) == 1 else ""), name)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        return Verification(None, ["The zip is damaged, or has a password."])


def _verify(folder: Folder, name: str) -> Verification:
    if not any((folder / file).is_file() for file in (MANIFEST, *DATA_FILES[:-1])):
        raise Invalid(f"{name} is not a folder with an exported gold set, or a zip of one.")
    if missing := [f"{file} is missing." for file in (MANIFEST, *DATA_FILES) if not (folder / file).is_file()]:
        return Verification(None, missing)
    try:
        manifest = orjson.loads(_beginning(folder / MANIFEST))
        if manifest["format"] > FORMAT:
            raise Invalid(f"This export has format {manifest['format']}. Upgrade Goldgate to read it.")
        digest, sizes = manifest.get("digest_after_erasure", manifest["digest"]), [manifest[split] for split in SPLITS]
        changed = [file for file in DATA_FILES if file_digest(folder / file) != manifest["files"][file]]
    except _MALFORMED:
        return Verification(None, [f"{MANIFEST} is damaged."])
    if changed:
        return Verification(digest, [f"{file} has changed since it was exported." for file in changed], [_RESAVED])

    # What follows catches an edit even when the file's hash in the manifest was edited to match.
    try:
        card = Card.read(_beginning(folder / CARD), CARD)
        splits = [list(_rows(folder, split, card, manifest)) for split in SPLITS]
        export = Export(card, manifest, sorted((row for rows in splits for row in rows), key=lambda row: row.key))
        found = _digest_of(export)
    except (Invalid, *_MALFORMED):
        return Verification(digest, ["The card, the manifest or a JSONL file is damaged."])
    problems = [
        f"{split}.jsonl has {len(rows):,} tickets, and the manifest says {size}."
        for split, rows, size in zip(SPLITS, splits, sizes, strict=True)
        if len(rows) != size
    ]
    if any(one.key == other.key for one, other in pairwise(export.rows)):
        problems.append("Two tickets have the same id.")
    if found != digest:
        problems.append("The card and tickets do not give the digest in the manifest.")
    return Verification(digest, problems) if problems else Verification(digest, [], _notes(export), export)


def _beginning(path: Folder) -> bytes:
    with path.open("rb") as file:
        return file.read(_LONGEST)


def _rows(folder: Folder, split: str, card: Card, manifest: dict[str, Any]) -> Iterator[GoldRow]:
    columns, labeled = set(manifest["slice_columns"]), Contents(manifest["contents"]).labels(split)
    strata = stratum_weights(manifest)
    with (folder / f"{split}.jsonl").open("rb") as file:
        for number, line in enumerate(iter(partial(file.readline, _LONGEST), b"")):
            row = from_line(line, split)
            if number >= MAX_ROWS or not is_sound(row, card, columns, strata, labeled):
                raise ValueError
            yield row


def _digest_of(export: Export) -> str:
    digest = Digest(export.card, export.manifest)
    for row in export.rows:
        digest.add(row)
    return digest.hex()


def _notes(export: Export) -> list[str]:
    notes = []
    if erased := sum(bool(row.erased) for row in export.rows):
        notes.append(f"Erased: {counted(erased, 'ticket')}.")
    if "digest_after_erasure" in export.manifest:
        notes.append(
            f"That is the digest after erasure. The manifest says that the set was frozen as "
            f"{export.manifest['digest']}, which cannot be checked without what was erased."
        )
    return notes

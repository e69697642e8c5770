"""The backup file: a zip with a manifest, and for each table one line of JSON a row."""

import hashlib
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import orjson
from pydantic import BaseModel

from workspace.errors import Conflict, Invalid

FORMAT = 1

_MANIFEST = "backup.json"
_BATCH_BYTES = 1_000_000
# What zipfile raises depends on where the damage is: a flipped bit can make a member look encrypted.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, LookupError, TypeError, ValueError, RuntimeError)


class Table(BaseModel):
    columns: list[str]
    rows: int
    sha256: str


class Manifest(BaseModel):
    format: int = FORMAT
    goldgate: str
    made_at: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    last_ids: dict[str, int]

    @property
    def digest(self) -> str:
        """Equal for equal data, whenever and from whichever database it was taken."""
        tables = {name: table.model_dump() for name, table in self.tables.items()}
        return hashlib.sha256(orjson.dumps(tables, option=orjson.OPT_SORT_KEYS)).hexdigest()


def describe(columns: list[str], lines: Iterable[bytes]) -> Table:
    digest, rows = hashlib.sha256(), 0
    for part in lines:
        digest.update(part)
        rows += part.count(b"\n")
    return Table(columns=columns, rows=rows, sha256=digest.hexdigest())


def write_table(archive: ZipFile, name: str, columns: list[str], lines: Iterable[bytes]) -> Table:
    def written() -> Iterator[bytes]:
        with archive.open(f"{name}.jsonl", "w", force_zip64=True) as member:
            for part in lines:
                member.write(part)
                yield part

    return describe(columns, written())


def write_manifest(archive: ZipFile, manifest: Manifest) -> None:
    archive.writestr(_MANIFEST, manifest.model_dump_json(indent=2))


def read_rows(archive: ZipFile, name: str) -> Iterator[list[list[Any]]]:
    """In batches of about the same size in bytes."""
    with archive.open(f"{name}.jsonl") as member:
        lines = io.BufferedReader(member, _BATCH_BYTES)  # type: ignore[type-var]
        while batch := lines.readlines(_BATCH_BYTES):
            yield [orjson.loads(line) for line in batch]


@contextmanager
def checked(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Reads all of the file first, and refuses it unless it is whole."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            manifest = _read_manifest(archive, path)
            for name, table in manifest.tables.items():
                if describe(table.columns, _parts(archive, name)) != table:
                    raise BadZipFile(name)
        except _DAMAGE:
            raise Invalid(f"{path} is damaged, cut off, or not a backup of Goldgate. Nothing has changed.") from None
        yield archive, manifest


def _read_manifest(archive: ZipFile, path: Path) -> Manifest:
    document = orjson.loads(archive.read(_MANIFEST))
    if document["format"] > FORMAT:
        raise Conflict(f"{path} is a backup in format {document['format']}. Upgrade Goldgate to open it.")
    return Manifest.model_validate(document)


def _parts(archive: ZipFile, name: str) -> Iterator[bytes]:
    with archive.open(f"{name}.jsonl") as member:
        while part := member.read(_BATCH_BYTES):
            yield part

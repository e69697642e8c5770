"""Whether a workbook can be loaded. The library allocates what a file asks for, and ends the process if that fails."""

import re
import zipfile
from collections.abc import Iterator

from workspace.errors import Invalid
from workspace.tables.limits import MAX_CELLS, MAX_UNPACKED_BYTES, check_shape

TEXT_END = re.compile(rb"</(\w+:|)si\s*>|<(\w+:|)si\s*/>")
SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,9})<""")

# Real sheets shrink to about a tenth. Small files are harmless however well they pack.
_MAX_PACKING_RATIO = 200
_HARMLESS_BYTES = 50_000_000
_HARMLESS_CELLS = 5_000_000
_MOST_CELLS_PER_FILLED = 50
_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,9})([0-9]{1,12})["'][^<>]{0,200}(?<!/)>""")


def holds_texts(name: str) -> bool:
    """Whether this part is the list of texts, to which cells refer by number."""
    return name.lower().endswith("sharedstrings.xml")


def check_unpacked(unpacked: int, packed: int, filename: str) -> None:
    if unpacked > min(MAX_UNPACKED_BYTES, max(_HARMLESS_BYTES, _MAX_PACKING_RATIO * packed)):
        raise Invalid(f"{filename} unpacks to {unpacked // 1_000_000:,} MB, which is too much. Use CSV.")


def check_sheets(archive: zipfile.ZipFile, packed: int, filename: str) -> None:
    """A sheet is loaded as a whole rectangle, and each cell gets its own copy of a shared text."""
    parts = archive.infolist()
    lengths = [length for part in parts if holds_texts(part.filename) for length in _text_lengths(archive, part)]
    spanned = filled = copied = 0
    for part in (part for part in parts if not holds_texts(part.filename)):
        rows = columns = 0
        for block in _blocks(archive, part):
            if cells := _FILLED_CELL.findall(block):
                letters, numbers = map(set, zip(*cells, strict=True))
                rows = max(rows, *map(int, numbers))
                columns = max(columns, *map(_column_number, letters))
                check_shape(rows, columns, filename)
                filled += len(cells)
            copied += sum(lengths[number] for number in map(int, SHARED_TEXT.findall(block)) if number < len(lengths))
        spanned += rows * columns
    check_unpacked(copied, packed, filename)
    if spanned > min(MAX_CELLS, max(_HARMLESS_CELLS, _MOST_CELLS_PER_FILLED * filled)):
        raise Invalid(f"The sheets of {filename} span {spanned:,} cells. Delete any stray cell far from the table.")


def _text_lengths(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[int]:
    start = 0
    for block in _blocks(archive, part):
        for end in TEXT_END.finditer(block):
            yield end.start() - start
            start = end.end()
        start -= len(block)


def _blocks(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """Cut after a cell or a text, where one ends near the cut."""
    rest = b""
    with archive.open(part) as stream:
        while more := stream.read(1 << 20):
            block = rest + more
            end = max(block.rfind(mark, -1000) + len(mark) for mark in (b"c>", b"si>"))
            block, rest = (block[:end], block[end:]) if end > len("si>") else (block, b"")
            yield block
    yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))

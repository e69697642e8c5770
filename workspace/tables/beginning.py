"""A small file that begins like a large one, so that a preview takes the same time for both."""

import io
import re
import zipfile
from typing import IO

from workspace.decoding import whole_characters
from workspace.tables.workbook import ZIP_START, opened_workbook
from workspace.tables.workbook_size import SHARED_TEXT, TEXT_END, holds_texts

BEGINNING_BYTES = 1 << 18

_ROW_END = re.compile(rb"</(\w+:|)row>")
_MOST_TEXT_BYTES = 64 * BEGINNING_BYTES


def beginning(stream: IO[bytes], filename: str) -> tuple[bytes, bool]:
    """The file's beginning, and whether anything was cut off."""
    start = stream.read(BEGINNING_BYTES + 1)
    if len(start) <= BEGINNING_BYTES:
        return start, False
    if not start.startswith(ZIP_START):
        return whole_characters(start), True
    saved = io.BytesIO()
    with opened_workbook(stream, filename) as book, zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as short:
        names = [name for name in dict.fromkeys(book.namelist()) if name.endswith((".xml", ".rels"))]
        texts_used = 0
        for name in sorted(names, key=holds_texts):
            with book.open(name) as part:
                if holds_texts(name):
                    content = _first_texts(part, texts_used)
                elif "worksheets/" in name:
                    content = _first_rows(part)
                    texts_used = max(texts_used, 1 + max(map(int, SHARED_TEXT.findall(content)), default=0))
                else:
                    content = part.read(4 * BEGINNING_BYTES)
            short.writestr(name, content)
    return saved.getvalue(), True


def _first_rows(sheet: IO[bytes]) -> bytes:
    start = sheet.read(BEGINNING_BYTES)
    ends = list(_ROW_END.finditer(start))
    if not ends or len(start) < BEGINNING_BYTES:
        return start
    return start[: ends[-1].end()] + b"</%ssheetData></%sworksheet>" % (ends[-1][1], ends[-1][1])


def _first_texts(texts: IO[bytes], wanted: int) -> bytes:
    """A sheet's texts are in a list of their own, usually in order of use. Those too far down show as “…”."""
    start = texts.read(_MOST_TEXT_BYTES)
    ends = [end for _, end in zip(range(wanted), TEXT_END.finditer(start), strict=False)]
    if not ends:
        return start
    space = ends[-1][1] or ends[-1][2] or b""
    left_out = b"<%ssi><%st>&#8230;</%st></%ssi>" % ((space,) * 4) * min(wanted - len(ends), 1_000_000)
    return start[: ends[-1].end()] + left_out + b"</%ssst>" % space

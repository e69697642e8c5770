"""The one way in for tables. A file's content decides its format, because names are often wrong."""

import io
import re
from collections.abc import Callable, Iterable
from typing import TextIO

from workspace.decoding import encoding_of, undecodable
from workspace.errors import Invalid
from workspace.tables.delimited import read_delimited
from workspace.tables.headers import Expected
from workspace.tables.limits import check_size
from workspace.tables.records import read_records
from workspace.tables.source import Pack, Reshape, Source
from workspace.tables.table import Table
from workspace.tables.workbook import ZIP_START, read_workbook

Progress = Callable[[float], None]

_REPORT_BYTES = 1 << 23

# Each format, with how its files begin. The first that matches reads the file.
_BINARY_FORMATS: dict[bytes, Callable[[bytes, Source], Table]] = {ZIP_START: read_workbook}
_TEXT_FORMATS: dict[str, Callable[[TextIO, Source], Table]] = {
    r"""\s*(?://[^\n]{0,200}\n)?(?:\{\s*["'}]|\[\s*[\[\]{"])""": read_records,
    r"": read_delimited,
}
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "is an old Excel file, or has a password. Save it as .xlsx with none",
    b"\x1f\x8b": "is compressed. Unpack it first",
    b"%PDF-": "is a PDF. Export the table as CSV",
    b"```": "begins with a code fence (```). Remove its first and last lines",
    b"PAR1": "is a Parquet file. Save it as CSV or JSONL",
}


def read_table(
    data: bytes,
    filename: str,
    headers: Iterable[str],
    *,
    cut: bool = False,
    reshape: Reshape | None = None,
    pack: Pack | None = None,
    progress: Progress | None = None,
) -> Table:
    """`headers` are those that this kind of file may have. They tell the header from a title above it."""
    check_size(len(data), filename)
    table = _read(data, Source(filename, Expected(headers), cut, reshape, pack), progress)
    if cut:
        table.drop_last_row()
    elif not table.rows:
        table.refuse_bad_rows()
        raise Invalid(f"{filename} has a header but no rows." if table.columns else f"{filename} is empty.")
    return table


def _read(data: bytes, source: Source, progress: Progress | None) -> Table:
    for start, reason in _NOT_READ.items():
        if data.startswith(start):
            raise Invalid(f"{source.filename} {reason}.")
    for start, read_binary in _BINARY_FORMATS.items():
        if data.startswith(start):
            return read_binary(data, source)
    # Decoded piece by piece: one emoji would make the whole text four times the size of its file.
    with io.TextIOWrapper(_Watched(data, progress), encoding_of(data, source.filename)) as text:
        try:
            opening = text.read(4096)
            text.seek(0)
            return next(read for pattern, read in _TEXT_FORMATS.items() if re.match(pattern, opening))(text, source)
        except UnicodeError:
            raise undecodable(source.filename) from None


class _Watched(io.BytesIO):
    """Tells what share of it has been read."""

    def __init__(self, data: bytes, progress: Progress | None) -> None:
        super().__init__(data)
        self._size, self._progress, self._told = len(data), progress, 0

    def read1(self, size: int | None = -1, /) -> bytes:
        if self._progress and self.tell() > self._told + _REPORT_BYTES:
            self._told = self.tell()
            self._progress(self._told / self._size)
        return super().read1(size)

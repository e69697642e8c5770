"""The one way in for tables. A file's content decides its format, because names are often wrong."""

import re
from collections.abc import Callable, Iterable

from workspace.decoding import decode
from workspace.errors import Invalid
from workspace.tables.delimited import read_delimited
from workspace.tables.headers import Expected
from workspace.tables.limits import MAX_FILE_BYTES
from workspace.tables.records import read_records
from workspace.tables.table import Table
from workspace.tables.workbook import read_workbook

# Each format, with how its files begin. The first that matches reads the file.
_BINARY_FORMATS: dict[bytes, Callable[[bytes, str, Expected], Table]] = {b"PK\x03\x04": read_workbook}
_TEXT_FORMATS: dict[str, Callable[[str, str, Expected], Table]] = {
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


def read_table(data: bytes, filename: str, headers: Iterable[str]) -> Table:
    """`headers` are those that this kind of file may have. They tell the header from a title above it."""
    if len(data) > MAX_FILE_BYTES:
        raise Invalid(f"{filename} is larger than {MAX_FILE_BYTES >> 20} MB. Split it into several files.")
    table = _read(data, filename, Expected(headers))
    if not table.rows:
        table.refuse_bad_rows()
        raise Invalid(f"{filename} has a header but no rows." if table.columns else f"{filename} is empty.")
    return table


def _read(data: bytes, filename: str, expected: Expected) -> Table:
    for start, reason in _NOT_READ.items():
        if data.startswith(start):
            raise Invalid(f"{filename} {reason}.")
    for start, read_binary in _BINARY_FORMATS.items():
        if data.startswith(start):
            return read_binary(data, filename, expected)
    text = decode(data, filename)
    read_text = next(read for pattern, read in _TEXT_FORMATS.items() if re.match(pattern, text))
    return read_text(text, filename, expected)

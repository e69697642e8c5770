"""CSV and TSV."""

import csv
import io
from collections.abc import Iterator
from itertools import count, islice
from typing import TextIO

from workspace.tables.cleaning import Cleaner
from workspace.tables.faults import Faults
from workspace.tables.formulas import unguard
from workspace.tables.grid import Grid, from_grid
from workspace.tables.headers import HEADER_SEARCH_ROWS, Expected
from workspace.tables.limits import (
    MAX_COLUMNS,
    MAX_FILE_BYTES,
    MAX_ROW_CHARACTERS,
    check_lines,
    check_shape,
    row_too_long,
)
from workspace.tables.source import Source
from workspace.tables.table import Table

_SEPARATORS = ",;\t|"
_ONE_COLUMN = "\0"  # Cleaned text has no NUL, so this separates nothing.
_START_CHARACTERS = 1 << 18
_BLOCK_CHARACTERS = 1 << 16

csv.field_size_limit(MAX_FILE_BYTES)


def read_delimited(text: TextIO, source: Source) -> Table:
    cleaner, faults = Cleaner(), Faults()
    separator, padded = _dialect(Cleaner().clean(text.read(_START_CHARACTERS)), source.expected)
    text.seek(0)
    # Some whole lines at a time, so that cleaning and parsing make no copies of the whole file.
    blocks = iter(lambda: text.read(_BLOCK_CHARACTERS) + text.readline(MAX_ROW_CHARACTERS), "")
    grid = _rows(map(cleaner.clean, blocks), separator, padded, faults, source.filename)
    table = from_grid(grid, source, faults)
    table.columns = dict(zip(unguard(list(table.columns)), map(unguard, table.columns.values()), strict=True))
    table.notes += cleaner.notes()
    return table


def _dialect(start: str, expected: Expected) -> tuple[str, bool]:
    """The separator, and whether a space follows it. Only the header decides: texts are full of commas."""
    candidates = []
    for separator in _SEPARATORS:
        filled = (row for row in csv.reader(io.StringIO(start), delimiter=separator) if "".join(row).strip())
        top = list(islice(filled, HEADER_SEARCH_ROWS)) or [[]]
        position = expected.locate([[cell.strip(' "') for cell in row] for row in top])
        header = top[position]
        fit = (expected.count(cell.strip(' "') for cell in header), -position, len(header))
        candidates.append((fit, separator, header))
    _, separator, header = max(candidates, key=lambda candidate: candidate[0])
    if len(header) < 2:
        return _ONE_COLUMN, False
    return separator, all(name.startswith(" ") for name in header[1:])


def _rows(blocks: Iterator[str], separator: str, padded: bool, faults: Faults, filename: str) -> Grid:
    latest, row = "", 0

    def lines() -> Iterator[str]:
        nonlocal latest
        open_row, length = 0, 0
        for block in blocks:
            check_lines(row - 1, filename)
            open_row, length = row, len(block) + (length if row == open_row else 0)
            if length >= MAX_ROW_CHARACTERS + _BLOCK_CHARACTERS:
                cause = f"A quote that opens in row {row} may never be closed." if length > len(block) else ""
                raise row_too_long(filename, cause)
            for latest in io.StringIO(block):  # noqa: UP028
                yield latest

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=padded, strict=True)
    for row in count(1):
        line = reader.line_num + 1
        try:
            cells = next(reader)
            if len(cells) > MAX_COLUMNS:
                check_shape(0, len(cells), filename)
            yield row, cells
        except StopIteration:
            return
        except csv.Error as error:
            where = "" if line == row else f" (line {line} in a text editor)"
            if reader.line_num > line or "end of data" in str(error):
                faults.add(row, f"A quote opens in this row{where} and is never closed.")
                faults.rest_unread = True
                return
            if separator in ("\t", _ONE_COLUMN):
                # Such files are often written with no quoting, so a text may simply begin with a quotation.
                yield row, latest.removesuffix("\n").split(separator)
            else:
                faults.add(row, f'Text follows a closing quote{where}. Inside quotes, write a quote as "".')

"""CSV and TSV."""

import csv
import io
from collections.abc import Iterator
from itertools import count, islice

from workspace.tables.cleaning import Cleaner
from workspace.tables.faults import Faults
from workspace.tables.formulas import unguard
from workspace.tables.grid import Grid, from_grid
from workspace.tables.headers import HEADER_SEARCH_ROWS, Expected
from workspace.tables.limits import MAX_FILE_BYTES
from workspace.tables.table import Table

_SEPARATORS = ",;\t|"
_ONE_COLUMN = "\0"  # Cleaned text has no NUL, so this separates nothing.
_START_CHARACTERS = 1 << 18
_BLOCK_CHARACTERS = 1 << 16

csv.field_size_limit(MAX_FILE_BYTES)


def read_delimited(text: str, filename: str, expected: Expected) -> Table:
    cleaner, faults = Cleaner(), Faults()
    separator, padded = _dialect(Cleaner().clean(text[:_START_CHARACTERS]), expected)
    grid = _rows(map(cleaner.clean, _blocks(text)), separator, padded, faults)
    table = from_grid(grid, filename, expected, faults)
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


def _blocks(text: str) -> Iterator[str]:
    """Some whole lines at a time, so that cleaning and parsing make no copies of the whole file."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK_CHARACTERS) + 1 or len(text)
        yield text[start:end]
        start = end


def _rows(blocks: Iterator[str], separator: str, padded: bool, faults: Faults) -> Grid:
    latest = ""

    def lines() -> Iterator[str]:
        nonlocal latest
        for block in blocks:
            for latest in io.StringIO(block):  # noqa: UP028
                yield latest

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=padded, strict=True)
    for row in count(1):
        line = reader.line_num + 1
        try:
            yield row, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            where = "" if line == row else f" (line {line} in a text editor)"
            if reader.line_num > line or "end of data" in str(error):
                faults.add(row, f"A quote opens in this row{where} and is never closed.")
                return  # Where the later rows begin can no longer be known.
            if separator in ("\t", _ONE_COLUMN):
                # Such files are often written with no quoting, so a text may simply begin with a quotation.
                yield row, latest.removesuffix("\n").split(separator)
            else:
                faults.add(row, f'Text follows a closing quote{where}. Inside quotes, write a quote as "".')

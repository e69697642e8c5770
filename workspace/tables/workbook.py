"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from workspace.errors import Invalid
from workspace.tables.cleaning import Cleaner
from workspace.tables.faults import Faults, quoted
from workspace.tables.grid import from_grid
from workspace.tables.limits import MAX_CELLS, MAX_UNPACKED_BYTES, check_shape
from workspace.tables.source import Source
from workspace.tables.table import Table

ZIP_START = b"PK\x03\x04"

# Real sheets shrink to about a tenth. Small files are harmless however well they pack.
_MAX_PACKING_RATIO = 200
_HARMLESS_BYTES = 50_000_000
_HARMLESS_CELLS = 5_000_000
_MOST_CELLS_PER_FILLED = 50
_MAX_PARTS = 2_000
_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,9})([0-9]{1,12})["'][^<>]{0,200}(?<!/)>""")


def read_workbook(data: bytes, source: Source) -> Table:
    """The visible sheet with the most expected headers, or the first of several."""
    filename, expected = source.filename, source.expected
    with opened_workbook(io.BytesIO(data), filename) as archive:
        _check_extent(archive, filename)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            sheet.name: _read_sheet(book, sheet.name, source)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
    filled = {name: table for name, table in sheets.items() if table.rows}
    if not filled:
        return Table(filename, {}, [], Faults(), [])
    best = max(filled, key=lambda name: expected.count(filled[name].columns))
    if len(filled) > 1:
        filled[best].notes.append(f"The workbook has {len(filled)} sheets. Only {quoted(best)} was read.")
    return filled[best]


@contextmanager
def opened_workbook(stream: IO[bytes], filename: str) -> Iterator[zipfile.ZipFile]:
    """The workbook's parts. Damage that is met while they are read becomes a refusal."""
    try:
        with zipfile.ZipFile(stream) as archive:
            parts = archive.infolist()
            unpacked, packed = sum(part.file_size for part in parts), stream.seek(0, io.SEEK_END)
            if unpacked > min(MAX_UNPACKED_BYTES, max(_HARMLESS_BYTES, _MAX_PACKING_RATIO * packed)):
                raise Invalid(f"{filename} unpacks to {unpacked // 1_000_000:,} MB, which is too much. Use CSV.")
            if len(parts) > _MAX_PARTS or "xl/workbook.xml" not in archive.namelist():
                raise Invalid(f"{filename} is not an .xlsx workbook. Unpack a zip; save a spreadsheet as .xlsx or CSV.")
            yield archive
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Invalid(f"{filename} is not a workbook that can be read. Save it as .xlsx or CSV.") from None


def _check_extent(archive: zipfile.ZipFile, filename: str) -> None:
    """The library allocates a sheet's whole rectangle, and ends the process if that fails."""
    spanned = filled = 0
    for member in archive.infolist():
        rows, columns, tail = 0, 0, b""
        with archive.open(member) as part:
            while block := part.read(1 << 20):
                if cells := _FILLED_CELL.findall(tail + block):
                    letters, numbers = map(set, zip(*cells, strict=True))
                    rows = max(rows, *map(int, numbers))
                    columns = max(columns, *map(_column_number, letters))
                    check_shape(rows, columns, filename)
                    filled += len(cells)
                tail = block[-300:]
        spanned += rows * columns
    if spanned > min(MAX_CELLS, max(_HARMLESS_CELLS, _MOST_CELLS_PER_FILLED * filled)):
        raise Invalid(f"The sheets of {filename} span {spanned:,} cells. Delete any stray cell far from the table.")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _read_sheet(book: CalamineWorkbook, name: str, source: Source) -> Table:
    cleaner = Cleaner()
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    # By default #N/A would come back empty, and an empty prediction abstains.
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    texts = ([cleaner.clean(cell) if type(cell) is str else _as_text(cell) for cell in row] for row in rows)
    table = from_grid(enumerate(texts, 1), source, Faults())
    table.notes += cleaner.notes()
    return table


def _as_text(cell: object) -> str:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, float) and cell.is_integer():
        # Excel keeps 15 digits. A longer number is shown as rounded, so that it cannot pass for an id.
        return str(int(cell)) if abs(cell) < 1e15 else f"{cell:.14E}"
    if isinstance(cell, datetime):
        return cell.isoformat(" ")
    return cell.value if isinstance(cell, CellError) else str(cell)

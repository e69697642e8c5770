"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from datetime import datetime

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from workspace.errors import Invalid
from workspace.tables.cleaning import Cleaner
from workspace.tables.faults import Faults, quoted
from workspace.tables.grid import from_grid
from workspace.tables.headers import Expected
from workspace.tables.limits import MAX_UNPACKED_BYTES, check_shape
from workspace.tables.table import Table

# Real sheets shrink to about a tenth. Small files are harmless however well they pack.
_MAX_PACKING_RATIO = 200
_HARMLESS_BYTES = 50_000_000
_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,9})([0-9]{1,12})["'][^<>]{0,200}(?<!/)>""")


def read_workbook(data: bytes, filename: str, expected: Expected) -> Table:
    """The visible sheet with the most expected headers, or the first of several."""
    try:
        _check_size(data, filename)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            sheet.name: _read_sheet(book, sheet.name, filename, expected)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Invalid(f"{filename} is not a workbook that can be read. Save it as .xlsx or CSV.") from None
    filled = {name: table for name, table in sheets.items() if table.rows}
    if not filled:
        return Table(filename, {}, [], Faults(), [])
    best = max(filled, key=lambda name: expected.count(filled[name].columns))
    if len(filled) > 1:
        filled[best].notes.append(f"The workbook has {len(filled)} sheets. Only {quoted(best)} was read.")
    return filled[best]


def _check_size(data: bytes, filename: str) -> None:
    """The library allocates a sheet's whole rectangle, and ends the process if that fails."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > min(MAX_UNPACKED_BYTES, max(_HARMLESS_BYTES, _MAX_PACKING_RATIO * len(data))):
            raise Invalid(f"{filename} unpacks to {unpacked // 1_000_000:,} MB, which is too much. Use CSV.")
        for member in archive.infolist():
            rows, columns, tail = 0, 0, b""
            with archive.open(member) as part:
                while block := part.read(1 << 20):
                    if cells := _FILLED_CELL.findall(tail + block):
                        letters, numbers = map(set, zip(*cells, strict=True))
                        rows = max(rows, *map(int, numbers))
                        columns = max(columns, *map(_column_number, letters))
                        check_shape(rows, columns, filename)
                    tail = block[-300:]


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _read_sheet(book: CalamineWorkbook, name: str, filename: str, expected: Expected) -> Table:
    cleaner = Cleaner()
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    # By default #N/A would come back empty, and an empty prediction abstains.
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    texts = ([cleaner.clean(cell) if type(cell) is str else _as_text(cell) for cell in row] for row in rows)
    table = from_grid(enumerate(texts, 1), filename, expected, Faults())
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

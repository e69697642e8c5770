"""Excel workbooks."""

import io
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
from workspace.tables.source import Source
from workspace.tables.table import Table
from workspace.tables.workbook_size import check_sheets, check_unpacked

ZIP_START = b"PK\x03\x04"
_MAX_PARTS = 2_000


def read_workbook(data: bytes, source: Source) -> Table:
    """The visible sheet with the most expected headers, or the first of several."""
    filename, expected = source.filename, source.expected
    with opened_workbook(io.BytesIO(data), filename) as archive:
        check_sheets(archive, len(data), filename)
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
            check_unpacked(sum(part.file_size for part in parts), stream.seek(0, io.SEEK_END), filename)
            if len(parts) > _MAX_PARTS or "xl/workbook.xml" not in archive.namelist():
                raise Invalid(f"{filename} is not an .xlsx workbook. Unpack a zip; save a spreadsheet as .xlsx or CSV.")
            yield archive
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Invalid(f"{filename} is not a workbook that can be read. Save it as .xlsx or CSV.") from None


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

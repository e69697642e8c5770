import io
import zipfile
from datetime import datetime

import openpyxl
import pytest

from workspace.errors import Invalid
from workspace.tables.read import read_table


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def read(book):
    saved = io.BytesIO()
    book.save(saved)
    return read_table(saved.getvalue(), "file.xlsx", ["id", "text"])


def test_cells_read_as_the_text_that_a_person_sees():
    cells = [42, "007", 0.87, True, datetime.fromisoformat("2024-03-01 09:30"), "#N/A", "a\r\nb"]
    table = read(workbook(Tickets=[["id", "text"], *enumerate(cells)]))
    assert table.columns["text"] == ["42", "007", "0.87", "true", "2024-03-01 09:30:00", "#N/A", "a\nb"]


def test_rows_keep_the_sheets_numbers():
    table = read(workbook(Tickets=[[], [None, "March"], [None, "id", "text"], [], [None, 1, "a"]]))
    assert (table.rows, table.columns) == ([5], {"id": ["1"], "text": ["a"]})


def test_the_visible_sheet_with_the_table_is_read_and_named():
    book = workbook(About=[["By"], ["Ana"]], Old=[["id", "text"], [1, "old"]], New=[["id", "text"], [1, "new"]])
    book["Old"].sheet_state = "hidden"
    table = read(book)
    assert table.columns["text"] == ["new"]
    assert "Only “New” was read" in table.notes[0]


def test_an_id_too_long_for_a_spreadsheet_number_is_refused():
    table = read(workbook(Tickets=[["id"], [9007199254740993]]))
    table.ids()
    assert "rounded the id" in table.faults.problems[0].message


def test_a_stray_cell_in_the_far_corner_is_refused_before_the_sheet_is_loaded():
    book = workbook(Tickets=[["id"], [1]])
    book["Tickets"]["ZZ200000"] = "stray"
    with pytest.raises(Invalid, match="more than 100,000,000 cells"):
        read(book)


def test_a_zip_bomb_is_refused():
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(60_000_000))
    with pytest.raises(Invalid, match="unpacks to 60 MB"):
        read_table(saved.getvalue(), "file.xlsx", [])


def test_a_damaged_workbook_is_refused():
    with pytest.raises(Invalid, match="not a workbook"):
        read_table(b"PK\x03\x04 and then nothing", "file.xlsx", [])

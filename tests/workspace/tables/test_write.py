import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workspace.tables.read import read_table
from workspace.tables.write import write_csv


def as_a_spreadsheet_sees(cell, folder):
    write_csv(folder / "out.csv", ["id", "text"], iter([["1", cell]]))
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, strict=True))[1][1]


@pytest.mark.parametrize("cell", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1+1", "\t=1", "\r=1", '=A1&",x"'])
def test_a_cell_never_becomes_a_formula(cell, tmp_path):
    assert as_a_spreadsheet_sees(cell, tmp_path) == "'" + cell


@pytest.mark.parametrize("cell", ["<div id=app>", "-0.5", "'tis", 'a "b",\nc', ""])
def test_other_cells_are_written_as_they_are(cell, tmp_path):
    assert as_a_spreadsheet_sees(cell, tmp_path) == cell


def test_the_file_tells_excel_that_it_is_utf_8(tmp_path):
    write_csv(tmp_path / "out.csv", ["text"], [["无法登录 🙂"]])
    assert (tmp_path / "out.csv").read_bytes() == b"\xef\xbb\xbf" + "text\r\n无法登录 🙂\r\n".encode()


@given(st.lists(st.text("'=+-@1a ,;\t\n\"🙂"), min_size=1))
def test_what_is_written_reads_back_unchanged(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    write_csv(path, ["id", "text"], ([str(number), text] for number, text in enumerate(texts)))
    assert read_table(path.read_bytes(), path.name, ["id", "text"]).columns["text"] == texts

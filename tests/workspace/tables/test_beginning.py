import io
import json
import random
import zipfile

import openpyxl
import pytest

from workspace.tables import json_values
from workspace.tables.beginning import beginning
from workspace.tables.read import read_table

_RANDOM = random.Random(1)
ROWS = [(str(n), f'Não, "{_RANDOM.randbytes(150).hex()}"\n🙂') for n in range(2500)]
RECORDS = [{"id": key, "text": text} for key, text in ROWS]
CSV = "id,text\n" + "".join('{},"{}"\n'.format(key, text.replace('"', '""')) for key, text in ROWS)


def workbook():
    """With its texts in a list of their own, as Excel saves them."""
    empty, saved = io.BytesIO(), io.BytesIO()
    openpyxl.Workbook().save(empty)
    rows = [("id", "text"), *ROWS]
    sheet = "".join(
        f'<row r="{n}"><c r="A{n}" t="s"><v>{2 * n - 2}</v></c><c r="B{n}" t="s"><v>{2 * n - 1}</v></c></row>'
        for n in range(1, len(rows) + 1)
    )
    texts = "".join(f"<si><t>{cell}</t></si>" for row in rows for cell in row)
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(saved, "w") as new:
        parts = {name: old.read(name) for name in old.namelist()}
        parts["xl/sharedStrings.xml"] = f"<sst>{texts}</sst>"
        parts["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{sheet * 2}</sheetData></worksheet>"
        for name, content in parts.items():
            new.writestr(name, content)
    return saved.getvalue()


FILES = {
    "csv": CSV.encode,
    "utf-16": lambda: CSV.encode("utf-16"),
    "jsonl": lambda: "\n".join(json.dumps(each, ensure_ascii=False) for each in RECORDS).encode(),
    "json": lambda: json.dumps(RECORDS, indent=2).encode(),
    "wrapped": lambda: json.dumps({"count": 1, "tickets": RECORDS, "next_page": None}).encode(),
    "xlsx": workbook,
}


def rows_of(data, cut):
    table = read_table(data, "file", ["id", "text"], cut=cut)
    assert table.faults.problems == []
    return list(zip(table.columns["id"], table.columns["text"], strict=True))


@pytest.mark.parametrize("kind", FILES)
def test_a_large_file_reads_whole_and_its_beginning_gives_the_first_rows(kind, monkeypatch):
    monkeypatch.setattr(json_values, "_BLOCK_CHARACTERS", 10_000)
    data = FILES[kind]()

    start, cut = beginning(io.BytesIO(data), "file")

    first = rows_of(start, cut)
    assert cut
    assert len(start) < len(data)
    assert first[:300] == ROWS[:300]
    assert set(first) <= set(ROWS)
    assert rows_of(data, cut=False) == ROWS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_first_accent_may_come_megabytes_into_a_file(encoding):
    data = b"text\n" + (b"a" * 999 + b"\n") * 5000 + "Não".encode(encoding)

    assert read_table(data, "file", ["text"]).columns["text"][-1] == "Não"

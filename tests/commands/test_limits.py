"""Files past the limits, and files made to exhaust memory, given to the real command under a memory cap."""

import io
import json
import resource
import subprocess
import zipfile

import openpyxl
import pytest

from tests.support.installation import Installation
from tests.support.team import CARD

CAP = 600 << 20


class Capped(Installation):
    def execute(self, args, cwd):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))

        # Each thread of a numeric library, and each arena of the allocator, reserves address space by the core.
        env = self.env | {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
        return subprocess.run(self.command(*args), env=env, capture_output=True, text=True, preexec_fn=cap, timeout=120)


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    goldgate = Capped(folder / "home")
    (folder / "card.json").write_text(json.dumps(CARD))
    goldgate.run("project", "create", "p", "--card", folder / "card.json")
    return goldgate


def workbook(rows, parts=(), **cells):
    """`parts` are added to the archive, or take the place of its own."""
    book, saved, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | dict(parts)).items():
            new.writestr(name, content)
    return changed.getvalue()


def one_text_in_every_cell():
    cells = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 2001))
    parts = {
        "xl/sharedStrings.xml": f"<sst><si><t>{'x' * 3_000_000}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
    }
    return workbook([["text"]], parts)


TABLES = {
    "unpacks to 60 MB": lambda: workbook([["text"]], {"xl/sharedStrings.xml": bytes(60_000_000)}),
    "unpacks to 6,000 MB": one_text_in_every_cell,
    "span 70,200,000 cells": lambda: workbook([["text"], ["Help"]], ZZ100000="stray"),
    "nested more than 20 levels": lambda: b"[" * 5_000_000,
    "more than 2,000,000 rows": lambda: b"text\n" + b"a\n" * 2_000_001,
    "more than 5,000 columns": lambda: b"id,text\n" + b"," * 9_000_000,
    "a row of more than 10,000,000 characters": lambda: b'id,text\n1,"' + b"open\n" * 2_100_000,
}


@pytest.mark.parametrize("cause", TABLES)
def test_a_table_past_a_limit_is_refused_with_the_cause(capped, tmp_path, cause):
    (tmp_path / "file").write_bytes(TABLES[cause]())

    assert cause in capped.json("import", "tickets", "p", tmp_path / "file", status=2)["error"]["message"]


def test_a_file_larger_than_memory_is_refused_unread(capped, tmp_path):
    with (tmp_path / "file").open("wb") as file:
        file.truncate(2 * CAP)

    assert "is larger than" in capped.run("import", "tickets", "p", tmp_path / "file", status=2).stderr
    assert "larger than 2 MB" in capped.run("project", "create", "q", "--card", tmp_path / "file", status=2).stderr


@pytest.mark.parametrize(
    ("cause", "content"),
    [
        ("aliases", "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))),
        ("nested too deeply", "task: " + "[" * 1_000_000),
    ],
    ids=["aliases", "nesting"],
)
def test_a_card_made_to_exhaust_memory_is_refused(capped, tmp_path, cause, content):
    (tmp_path / "card.yaml").write_text(content)

    assert cause in capped.run("project", "create", "q", "--card", tmp_path / "card.yaml", status=2).stderr


def test_a_question_takes_a_thousand_labels_and_no_more(capped, tmp_path):
    def create(labels, status):
        card = {"task": "Route.", "questions": [{"key": "queue", "labels": [f"l{n}" for n in range(labels)]}]}
        (tmp_path / "card.json").write_text(json.dumps(card))
        return capped.run("project", "create", "many", "--card", tmp_path / "card.json", status=status)

    assert "between 2 and 1000 labels" in create(1001, status=2).stderr
    create(1000, status=0)

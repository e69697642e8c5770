"""The tickets file."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from labeling.files.columns import ColumnChoice, name_exported_slices, resolve
from labeling.files.dates import read_dates
from labeling.files.other_tools import as_ticket_rows
from workspace.tables.faults import quoted
from workspace.tables.read import Progress, read_table
from workspace.tables.table import Table
from workspace.text import counted

__all__ = ["ColumnChoice", "TicketFile", "TicketRow", "ticket_table", "tickets_in"]

_LAYOUT_TAG = re.compile(r"<br\s*/?>|</(?:p|div|span|td)>", re.IGNORECASE)


class TicketRow(NamedTuple):
    row: int
    key: str
    subject: str
    text: str
    created: datetime | None
    columns: dict[str, str]


@dataclass(frozen=True)
class TicketFile:
    """Every row of the file is counted once: in `rows`, in `repeats` or as a fault."""

    table: Table
    keys: list[str]
    found: ColumnChoice
    rows: list[TicketRow]
    columns: list[str]
    repeats: int


def ticket_table(
    data: bytes, filename: str, choice: ColumnChoice, *, cut: bool = False, progress: Progress | None = None
) -> Table:
    table = read_table(data, filename, choice.headers(), cut=cut, reshape=as_ticket_rows, progress=progress)
    name_exported_slices(table)
    return table


def tickets_in(table: Table, choice: ColumnChoice) -> TicketFile:
    """Bad rows are left out, and added to the table's faults."""
    found = resolve(choice, table)
    if not found.text and not found.subject:
        raise table.lacks("“text” column", "Choose the one that holds the ticket's text (--text).")
    dates = _dates(table, found, guessed=not choice.date)
    if dates is None:
        found = replace(found, date="")

    size = len(table.rows)
    others = [name for name in table.columns if name not in (found.id, found.subject, found.text, found.date)]
    subjects = table.trimmed(found.subject) if found.subject and found.text else [""] * size
    texts = _texts(table, found)
    created = dates or [None] * size
    columns = _other_cells(table, others)
    keys = table.ids(found.id) if found.id else _make_ids(subjects, texts, created, columns)
    rows = list(map(TicketRow._make, zip(table.rows, keys, subjects, texts, created, columns, strict=True)))

    empty = [row.row for row in rows if not row.subject and (not row.text or row.text.isspace())]
    if not found.id:
        table.notes.append("With no id column, ids are made from each ticket's content.")
        for row in empty:
            table.faults.add(row, "It has neither an id nor a text.")
    elif empty:
        table.notes.append(f"The text is empty in {counted(len(empty), 'row')}, first in row {empty[0]}.")
    if keys and all(key.endswith(".0") for key in keys):
        table.notes.append("Every id ends in “.0”, as a data frame writes numbers. Other files must write them alike.")
    repeated = len(set(keys)) < size
    if repeated:
        _find_clashes(rows, table)
    good = [row for row in rows if row.row not in table.faults.rows] if table.faults.rows else rows
    kept = _first_of_each(good) if repeated else good
    return TicketFile(table, keys, found, kept, others, len(good) - len(kept))


def _texts(table: Table, found: ColumnChoice) -> list[str]:
    header = found.text or found.subject
    if not found.text:
        table.notes.append(
            f"Only a subject was found, so {quoted(header)} is each ticket's text. "
            "Zendesk leaves the body out of its CSV; its JSON export has it."
        )
    if found.html:
        from labeling.files.html_text import html_as_text  # Loading its libraries would slow every other import.

        return html_as_text(table, header)
    sample = table.columns[header][:200]
    if 2 * sum(1 for cell in sample if _LAYOUT_TAG.search(cell)) > len(sample):
        table.notes.append(
            f"{quoted(header)} looks like HTML. Labelers see its tags unless the import makes it text (--html). "
            "A stored ticket never changes."
        )
    return table.columns[header]


def _dates(table: Table, found: ColumnChoice, guessed: bool) -> list[datetime | None] | None:
    if not found.date:
        return None
    cells = table.trimmed(found.date)
    dates = read_dates(cells, table.rows, found.date_order)
    if guessed and not found.date_order and any(cells) and not any(dates):
        table.notes.append(f"No date could be read in {quoted(found.date)}, so it is an ordinary column.")
        return None
    for row, cell, date in zip(table.rows, cells, dates, strict=True):
        if cell and not date:
            table.faults.add(row, f"{quoted(cell)} is not a date like the others. Write it as 2024-01-31.")
    return dates


def _other_cells(table: Table, headers: list[str]) -> list[dict[str, str]]:
    found: list[dict[str, str]] = [{} for _ in table.rows]
    for header in headers:
        for cells, cell in zip(found, table.trimmed(header), strict=True):
            if cell:
                cells[header] = cell
    return found


def _make_ids(
    subjects: list[str], texts: list[str], dates: list[datetime | None], columns: list[dict[str, str]]
) -> list[str]:
    """The other columns stay out of the digest: they change between exports, and may hold labels."""
    keys = [
        "t" + hashlib.sha256(f"{subject}\0{text.strip()}\0{date or ''}".encode()).hexdigest()[:16]
        for subject, text, date in zip(subjects, texts, dates, strict=True)
    ]
    if len(set(keys)) < len(keys):
        alike = defaultdict(list)
        for index, key in enumerate(keys):
            alike[key].append(index)
        for key, indexes in alike.items():
            # Numbered in an order that does not depend on the file's.
            indexes.sort(key=lambda index: sorted(columns[index].items()))
            for copy, index in enumerate(indexes[1:], 2):
                keys[index] = f"{key}-{copy}"
    return keys


def _find_clashes(rows: list[TicketRow], table: Table) -> None:
    """Nothing says which of two contents belongs to an id, so neither is a good row."""
    alike = defaultdict(list)
    for row in rows:
        alike[row.key].append(row)
    for key, (first, *later) in alike.items():
        if key and (other := next((row for row in later if row[1:] != first[1:]), None)):
            table.faults.add_shared(
                [other.row, *(row.row for row in alike[key] if row is not other)],
                f"The id {quoted(key)} is in rows {first.row} and {other.row} with different content.",
            )


def _first_of_each(rows: list[TicketRow]) -> list[TicketRow]:
    first: dict[str, TicketRow] = {}
    return [row for row in rows if first.setdefault(row.key, row) is row]

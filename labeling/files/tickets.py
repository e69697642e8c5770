"""The tickets file."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from labeling.files.columns import ColumnChoice, resolve
from labeling.files.dates import read_dates
from workspace.tables.faults import quoted
from workspace.tables.read import read_table
from workspace.tables.table import Table
from workspace.text import counted

__all__ = ["ColumnChoice", "TicketFile", "TicketRow", "read_tickets"]


class TicketRow(NamedTuple):
    row: int
    key: str
    subject: str
    text: str
    created: datetime | None
    columns: dict[str, str]


@dataclass(frozen=True)
class TicketFile:
    rows: list[TicketRow]
    columns: list[str]
    slices: list[str]
    repeats: int
    notes: list[str]


def read_tickets(data: bytes, filename: str, choice: ColumnChoice) -> TicketFile:
    table = read_table(data, filename, choice.headers())
    found = resolve(choice, table)
    dates = _dates(table, found, guessed=not choice.date)
    if dates is None:
        found = replace(found, date="")
    if not found.text:
        table.notes.append(f"Only a subject was found, so {quoted(found.subject)} is each ticket's text.")
        found = replace(found, text=found.subject, subject="")

    size = len(table.rows)
    others = [name for name in table.columns if name not in (found.id, found.subject, found.text, found.date)]
    subjects = table.trimmed(found.subject) if found.subject else [""] * size
    texts = table.columns[found.text]
    created = dates or [None] * size
    columns = _other_cells(table, others)
    keys = table.ids(found.id) if found.id else _make_ids(subjects, texts, created, columns)
    rows = list(map(TicketRow._make, zip(table.rows, keys, subjects, texts, created, columns, strict=True)))

    empty = [row.row for row in rows if not row.subject and not row.text.strip()]
    if not found.id:
        table.notes.append("No id column was found, so ids were made from each ticket's content.")
        for row in empty:
            table.faults.add(row, "It has neither an id nor a text.")
    elif empty:
        table.notes.append(f"The text is empty in {counted(len(empty), 'row')}, first in row {empty[0]}.")
    if len(set(keys)) < size:
        rows = _drop_repeats(rows, table)
    table.refuse_bad_rows()
    return TicketFile(rows, others, list(found.slices), size - len(rows), table.notes)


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


def _drop_repeats(rows: list[TicketRow], table: Table) -> list[TicketRow]:
    first: dict[str, TicketRow] = {}
    for row in rows:
        earlier = first.setdefault(row.key, row)
        if row.key and earlier[1:] != row[1:]:
            table.faults.add(row.row, f"The id {quoted(row.key)} is in row {earlier.row} with other content.")
    return list(first.values())

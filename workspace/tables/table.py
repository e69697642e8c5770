"""What every format is read into."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from workspace.errors import Invalid
from workspace.tables.faults import Faults, quoted
from workspace.tables.headers import heading
from workspace.tables.limits import MAX_ID_CHARACTERS
from workspace.text import counted

# Jira gives both of its ids, and people know a ticket by its key.
ID_HEADERS = ("id", "ticket_id", "ticketid", "issue_key", "issue_id", "ticket_number", "case_id", "bug_id")

_ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d\d")


class _Absent(str):
    __slots__ = ()


# Stands where a JSON object lacks a key. It reads as empty; `is` tells it from a cell that was left empty.
ABSENT: str = _Absent()


class Packed(Protocol):
    """Takes a column's cells as they are read, and keeps them in some smaller form."""

    def extend(self, cells: Sequence[str], /) -> None: ...


def as_number(key: str) -> str:
    """Equal for ids that a spreadsheet or data frame would make one: it turns 007 into 7, and 7 into 7.0."""
    return key.removesuffix(".0").lstrip("0").casefold()


@dataclass
class Table:
    filename: str
    columns: dict[str, list[str]]  # by trimmed header, in the file's order
    rows: list[int]  # the number that a person sees beside each row
    faults: Faults  # starts with the rows that could not be read, which are in neither field above
    notes: list[str]
    packed: dict[str, Packed] = field(default_factory=dict)  # in place of columns; may go on past the last row

    def __post_init__(self) -> None:
        self.size = len(self.rows) + len(self.faults.rows)  # the rows of the file, read or not

    @property
    def headers(self) -> list[str]:
        return [*self.columns, *self.packed]

    def drop_last_row(self) -> None:
        last = max(self.faults.rows.union(self.rows[-1:]), default=0)
        if last in self.faults.rows:
            self.faults.rows.remove(last)
            self.faults.problems = [problem for problem in self.faults.problems if problem.row != last]
            self.faults.rest_unread = False
        elif self.rows:
            self.rows.pop()
            for column in self.columns.values():
                column.pop()
        self.size -= bool(last)

    def find(self, names: Iterable[str]) -> str | None:
        """The header of the first of these columns that the file has."""
        headings = [(heading(header), header) for header in self.columns]
        for name in names:
            wanted = heading(name)
            if found := [header for form, header in headings if form == wanted]:
                found += self.columns.keys() & {f"{found[0]} (2)"}
                if any(self.columns[other] != self.columns[found[0]] for other in found[1:]):
                    raise Invalid(f"{self.filename} has several columns named {quoted(name)}. Keep only one.")
                return found[0]
        return None

    def chosen(self, name: str) -> str:
        """The header of a column that someone asked for by name."""
        header = name if name in self.columns else self.find([name])
        if header is None:
            raise self.lacks(f"column {quoted(name)}")
        return header

    def lacks(self, what: str, advice: str = "") -> Invalid:
        shown = ", ".join(map(quoted, self.headers[:30])) + (", …" if len(self.headers) > 30 else "")
        return Invalid(f"{self.filename} has no {what}. Its columns are {shown}. {advice}".strip())

    def trimmed(self, header: str) -> list[str]:
        return list(map(str.strip, self.columns[header]))

    def ids(self, header: str | None = None) -> list[str]:
        """Each row's ticket id. Rows whose id cannot be used become faults."""
        header = header or self.find(ID_HEADERS)
        if header is None:
            raise self.lacks("“id” column")
        keys = self.trimmed(header)
        for row, key in zip(self.rows, keys, strict=True):
            if not key:
                self.faults.add(row, "The id is empty.")
            elif len(key) > MAX_ID_CHARACTERS:
                self.faults.add(row, f"The id is longer than {MAX_ID_CHARACTERS} characters.")
            elif "+" in key and _ROUNDED_ID.fullmatch(key):
                self.faults.add(row, f"A spreadsheet has rounded the id to {quoted(key)}. Store ids as text.")
        return keys

    def refuse_bad_rows(self) -> None:
        self.faults.refuse(f"{self.filename} has {counted(len(self.faults.rows), 'bad row')}.")

"""Which column of a tickets file holds what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from workspace.errors import Invalid
from workspace.tables.faults import quoted
from workspace.tables.table import ID_HEADERS, Table

NO_COLUMN = "-"
TEXT_HEADERS = ("text", "description", "body", "message", "ticket_text", "ticket_description", "content")

# The usual headers, the likeliest first.
_USUAL = {
    "id": ID_HEADERS,
    "text": TEXT_HEADERS,
    "subject": ("subject", "summary", "title", "ticket_subject", "short_description"),
    "date": ("created_at", "created_time", "created", "created_date", "created_on", "date", "timestamp"),
}
_EXPORTED_SLICE = "slices."


@dataclass(frozen=True)
class ColumnChoice:
    """Headers as someone named them. An empty one is guessed, and NO_COLUMN says that there is none."""

    id: str = ""
    subject: str = ""
    text: str = ""
    date: str = ""
    slices: Sequence[str] = ()
    date_order: str = ""
    html: bool = False

    def named(self) -> list[str]:
        return named_columns(self.id, self.subject, self.text, self.date, *self.slices)

    def headers(self) -> list[str]:
        """Every header that a file read with this choice may be known by."""
        return [*(name for names in _USUAL.values() for name in names), *self.named()]


def named_columns(*names: str) -> list[str]:
    return [name for name in names if name not in ("", NO_COLUMN)]


def assign(table: Table, named: Mapping[str, str], usual: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Each role's header: the one named, or else the first usual one that is free. Empty where there is none."""
    roles: dict[str, str] = {}
    for role in usual:
        if named_columns(named.get(role, "")):
            header = table.chosen(named[role])
            if roles.setdefault(header, role) != role:
                raise Invalid(f"{quoted(header)} cannot hold both the {roles[header]} and the {role}.")
    for role, names in usual.items():
        if not named.get(role):
            guesses = (table.find([name]) for name in names)
            if guess := next((header for header in guesses if header and header not in roles), None):
                roles[guess] = role
    return dict.fromkeys(usual, "") | {role: header for header, role in roles.items()}


def resolve(choice: ColumnChoice, table: Table) -> ColumnChoice:
    """The choice in the file's own spelling, with the guesses made. Empty now means that there is none."""
    found = assign(table, vars(choice), _USUAL)
    slices = tuple(dict.fromkeys(map(table.chosen, choice.slices)))
    for role, header in found.items():
        if header in slices:
            raise Invalid(f"{quoted(header)} holds the ticket's {role}, so it cannot also be a slice.")
    return replace(
        choice, id=found["id"], subject=found["subject"], text=found["text"], date=found["date"], slices=slices
    )


def name_exported_slices(table: Table) -> None:
    """An export nests its slice columns under `slices`. They come back under their own names."""
    table.columns = {
        header if (name := header.removeprefix(_EXPORTED_SLICE)) in table.columns else name: cells
        for header, cells in table.columns.items()
    }

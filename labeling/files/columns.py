"""Which column of a tickets file holds what."""

from dataclasses import dataclass

from workspace.errors import Invalid
from workspace.tables.faults import quoted
from workspace.tables.table import ID_HEADERS, Table

# The usual headers, the likeliest first.
_USUAL = {
    "id": ID_HEADERS,
    "text": ("text", "description", "body", "message", "ticket_text", "ticket_description", "content"),
    "subject": ("subject", "summary", "title", "ticket_subject", "short_description"),
    "date": ("created_at", "created_time", "created", "created_date", "created_on", "date", "timestamp"),
}
_EXPORTED_SLICE = "slices."


@dataclass(frozen=True)
class ColumnChoice:
    """Headers as someone named them. An empty one is guessed."""

    id: str = ""
    subject: str = ""
    text: str = ""
    date: str = ""
    slices: tuple[str, ...] = ()
    date_order: str = ""

    def headers(self) -> list[str]:
        """Every header that a file read with this choice may be known by."""
        usual = [name for names in _USUAL.values() for name in names]
        return [*usual, self.id, self.subject, self.text, self.date, *self.slices]


def resolve(choice: ColumnChoice, table: Table) -> ColumnChoice:
    """The choice in the file's own spelling, with the guesses made. Empty now means that there is none."""
    _name_exported_slices(table)
    found = {role: table.chosen(name) for role in _USUAL if (name := getattr(choice, role))}
    for role, names in _USUAL.items():
        if role not in found:
            guesses = (table.find([name]) for name in names)
            found[role] = next((header for header in guesses if header and header not in found.values()), "")
    if not found["text"] and not found["subject"]:
        raise table.lacks("“text” column", "Choose the one that holds the ticket's text (--text).")
    slices = tuple(dict.fromkeys(map(table.chosen, choice.slices)))
    for role, header in found.items():
        if header in slices:
            raise Invalid(f"{quoted(header)} holds the ticket's {role}, so it cannot also be a slice.")
    return ColumnChoice(**found, slices=slices, date_order=choice.date_order)


def _name_exported_slices(table: Table) -> None:
    """An export nests its slice columns under `slices`. They come back under their own names."""
    table.columns = {
        header if (name := header.removeprefix(_EXPORTED_SLICE)) in table.columns else name: cells
        for header, cells in table.columns.items()
    }

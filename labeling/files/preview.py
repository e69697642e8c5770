"""How the beginning of a file reads under a choice. What would refuse an import is shown, and raises nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from labeling.card import Card
from labeling.files.columns import NO_COLUMN, ColumnChoice, resolve
from labeling.files.label_columns import LabelChoice, resolve_labels
from labeling.files.label_words import UnknownLabel
from labeling.files.labels import labels_in
from labeling.files.tickets import TicketFile, tickets_in
from workspace.errors import Invalid
from workspace.tables.table import Table

_SHOWN_ROWS = 5
_SHOWN_COLUMNS = 8


@dataclass
class Preview:
    table: Table
    found: ColumnChoice | LabelChoice  # the choice with its guesses made, as far as they could be
    guessed: ColumnChoice | LabelChoice  # what would be found with nothing chosen
    obstacle: Invalid | None = None
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    foreign: list[UnknownLabel] = field(default_factory=list)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except Invalid as refusal:
            self.obstacle = refusal

    @property
    def shown(self) -> list[tuple[str, ...]]:
        """The header and the rows, without empty columns. The file's own cells stand in until a row can be read."""
        own = [(name, *cells[:_SHOWN_ROWS]) for name, cells in self.table.columns.items()]
        columns = zip(self.header, *self.rows, strict=True) if self.rows else own
        return list(zip(*[column for column in columns if any(column[1:])][:_SHOWN_COLUMNS], strict=True))

    @property
    def asks_date_order(self) -> bool:
        return self.obstacle is not None and self.obstacle.facts.get("ask") == "date_order"


def preview_tickets(table: Table, choice: ColumnChoice) -> Preview:
    preview = Preview(table, choice, ColumnChoice())
    with suppress(Invalid):
        preview.guessed = resolve(ColumnChoice(), table)
    with preview.attempt():
        preview.found = resolve(choice, table)
        file = tickets_in(table, choice)
        preview.found = file.found
        _show_tickets(preview, file)
    if preview.asks_date_order:
        _show_tickets(preview, tickets_in(table, replace(choice, date=NO_COLUMN)))
    return preview


def _show_tickets(preview: Preview, file: TicketFile) -> None:
    preview.header = ("Row", "Id", "Subject", "Text", "Date (UTC)")
    preview.rows = [
        (str(row), key, subject, text, f"{created.day} {created:%b %Y, %H:%M}" if created else "")
        for row, key, subject, text, created, _ in file.rows[:_SHOWN_ROWS]
    ]


def preview_labels(table: Table, choice: LabelChoice, card: Card, final: bool) -> Preview:
    preview = Preview(table, choice, LabelChoice())
    with suppress(Invalid):
        preview.guessed = resolve_labels(LabelChoice(), table, card)
    with preview.attempt():
        preview.found = resolve_labels(choice, table, card)
        file = labels_in(table, choice, card, final, None)
        preview.foreign = file.foreign
        preview.header = ("Row", "Ticket", "Rater", *(question.key for question in card.questions))
        preview.rows = [
            (str(rows[0]), key, rater, *(each.titles.get(vote.labels.get(each.key, ""), "") for each in card.questions))
            for rows, key, rater, vote in file.rows[:_SHOWN_ROWS]
        ]
    return preview

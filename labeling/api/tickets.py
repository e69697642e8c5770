"""Finding tickets, and choosing what their columns are for."""

from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from labeling.actions import ticket_import
from labeling.actions.ticket_list import show_tickets
from labeling.models import Column
from labeling.queries.cards import current_card
from labeling.queries.ticket_list import TicketFilter, TicketRow, first_ids, matching
from labeling.queries.tickets import STANDINGS
from labeling.settling import Labels
from workspace.access import LEADS
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.paging import Page, Paging
from workspace.api.parsing import Given, Text
from workspace.errors import Invalid
from workspace.models import Project

Standing = Literal["unlabeled", "labeling", "disputed", "settled"]


class Narrowing(Given):
    words: Annotated[Text, Field(max_length=200, description="All are in the subject or text, in any case.")] = ""
    column: Annotated[Text, Field(description="With `value`.")] = ""
    value: Text = ""
    first_day: date | None = None
    last_day: date | None = None

    def check(self, project: Project) -> None:
        if self.value and not self.column:
            raise Invalid("Say which column has this value.")
        if self.column:
            column_named(project, self.column)


class TicketQuery(Paging, Narrowing):
    id: Annotated[Text, Field(description="As in the imported file.")] = ""
    standing: Standing | None = None
    label: Annotated[Text, Field(description="The key of the label that it was settled with.")] = ""
    question: Annotated[Text, Field(description="Of that label. By default the card's first.")] = ""


class TicketReply(TypedDict):
    """`labels` and hidden `columns` are there once it is settled. `number` names it among the disputes."""

    id: str
    number: int
    subject: str
    text: str
    created: datetime | None
    columns: dict[str, str]
    standing: Standing
    labels: Labels


class ColumnUses(Given):
    shown: Annotated[list[Text], Field(description="To labelers.")]
    sliced: list[Text]


class Columns(TypedDict):
    columns: list[str]
    shown: list[str]
    sliced: list[str]


def column_named(project: Project, name: str) -> Column:
    column = project.columns.filter(name=name).first()
    if column is None:
        raise Invalid(f"The tickets have no column “{name}”.")
    return column


def _described(row: TicketRow) -> TicketReply:
    waiting: Standing = "labeling" if row.standing == STANDINGS["labeling"][0] else "unlabeled"
    return {
        "id": row.key,
        "number": row.id,
        "subject": row.subject,
        "text": row.text,
        "created": row.created,
        "columns": dict(row.columns),
        "standing": "settled" if row.settled else "disputed" if row.disputed else waiting,
        "labels": row.label_keys,
    }


def _label(project: Project, query: TicketQuery) -> tuple[str, str]:
    card = current_card(project).card
    question = card.question(query.question or card.questions[0].key)
    return question.key, question.derive([query.label])


@operation(LEADS)
def list_tickets(call: Call, query: TicketQuery) -> Page[TicketReply]:
    """List and search the tickets.

    They come in the order of their import. Whoever is shown a ticket that has a result is never offered it to label.
    """
    project, label = call.project, _label(call.project, query) if query.label else None
    query.check(project)
    chosen = query.model_dump(include=set(Narrowing.model_fields))
    found = matching(project, TicketFilter(**chosen, standing=query.standing or "", label=label))
    ids = first_ids(project, found.filter(key=query.id.strip()) if query.id else found, query.after, query.limit + 1)
    rows = show_tickets(call.user, project, ids[: query.limit])
    return Page(results=list(map(_described, rows)), next=ids[-2] if len(ids) > query.limit else None)


def _columns(project: Project) -> Columns:
    known = list(project.columns.all())
    return {
        "columns": [column.name for column in known],
        "shown": [column.name for column in known if column.shown],
        "sliced": [column.name for column in known if column.sliced],
    }


@operation(LEADS)
def read_columns(call: Call) -> Columns:
    """Read the tickets' columns and their uses."""
    return _columns(call.project)


@operation(LEADS)
def choose_columns(call: Call, body: ColumnUses) -> Columns:
    """Choose the columns that labelers see, and those that slice the results."""
    shown, sliced = ([column_named(call.project, name).pk for name in set(use)] for use in (body.shown, body.sliced))
    ticket_import.choose_columns(call.user, call.project, shown, sliced)
    return _columns(call.project)


routes = [
    route(f"{PROJECT}/tickets/", "api_tickets", get=list_tickets),
    route(f"{PROJECT}/columns/", "api_columns", get=read_columns, put=choose_columns),
]

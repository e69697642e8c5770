"""Uploading tickets and labels."""

from typing import Annotated, Literal

from pydantic import Field

from labeling.actions.label_import import request_label_import
from labeling.actions.ticket_import import request_ticket_import
from labeling.files.tickets import ColumnChoice
from workspace.access import LEADS
from workspace.api.jobs import JobReply, job_reply
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.parsing import File, Given, Text

ColumnName = Annotated[Text, Field(description="The column's header. One with a usual name is found without it.")]


class TicketsFile(Given):
    file: File
    id: ColumnName = ""
    subject: ColumnName = ""
    text: ColumnName = ""
    date: ColumnName = ""
    date_order: Literal["day-first", "month-first"] | None = None
    slice: Annotated[list[Text], Field(description="Columns by whose values the results are reported.")] = []


class LabelsFile(Given):
    file: File
    final: Annotated[
        Literal["human", "rule", "model"] | None, Field(description="Settles the tickets. Say who made the labels.")
    ] = None


@operation(LEADS, status=202)
def import_tickets(call: Call, form: TicketsFile) -> JobReply:
    """Import tickets.

    The job's result counts the rows that were `imported`, `skipped` and `rejected`.
    """
    columns = form.model_dump(include={"id", "subject", "text", "date"})
    choice = ColumnChoice(**columns, date_order=form.date_order or "", slices=tuple(form.slice))
    return job_reply(request_ticket_import(call.user, call.project, form.file, choice))


@operation(LEADS, status=202)
def import_labels(call: Call, form: LabelsFile) -> JobReply:
    """Import raters' labels, or final ones.

    The job's result counts the rows that were `imported`, `skipped` and `rejected`.
    """
    return job_reply(request_label_import(call.user, call.project, form.file, form.final or ""))


routes = [
    route(f"{PROJECT}/imports/tickets/", "api_import_tickets", post=import_tickets),
    route(f"{PROJECT}/imports/labels/", "api_import_labels", post=import_labels),
]

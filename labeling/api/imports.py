"""Uploading tickets and labels."""

from typing import Annotated, Literal

from django.http import StreamingHttpResponse
from pydantic import Field

from labeling.actions.gold_import import request_gold_import
from labeling.actions.import_steps import download_problems
from labeling.actions.label_import import request_label_import
from labeling.actions.ticket_import import request_ticket_import
from labeling.files.columns import ColumnChoice
from labeling.files.label_columns import LabelChoice
from workspace.access import LEADS
from workspace.api.jobs import JobReply, job_reply, own_job
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.parsing import File, Given, Pairs, Text
from workspace.jobs.downloads import file_reply

Header = Annotated[Text, Field(description="The column's header, or `-` for none. A usual one is found without it.")]


class TableFile(Given):
    file: File
    skip_bad_rows: Annotated[bool, Field(description="Import the good rows alone.")] = False
    id: Header = ""


class TicketsFile(TableFile):
    subject: Header = ""
    text: Header = ""
    date: Header = ""
    date_order: Literal["day-first", "month-first"] | None = None
    html: Annotated[bool, Field(description="The text is HTML: turn it into plain text.")] = False
    slice: Annotated[list[Text], Field(description="Columns by whose values the results are reported.")] = []


class LabelsFile(TableFile):
    final: Annotated[
        Literal["human", "rule", "model"] | None, Field(description="Settles the tickets. Say who made the labels.")
    ] = None
    rater: Header = ""
    label: Header = ""
    question: Header = ""
    rater_name: Annotated[Text, Field(description="Who gave every label, when no column says.")] = ""
    answers: Annotated[Pairs, Field(description='A column for each question: `{"QUESTION": "HEADER"}`.')] = None
    mapping: Annotated[Pairs, Field(description='Words to read as labels, or to skip: `{"WORD": "LABEL"}`.')] = None


class ExportFile(Given):
    file: File


@operation(LEADS, status=202)
def import_tickets(call: Call, form: TicketsFile) -> JobReply:
    """Import tickets.

    The job's result counts the `rows`, which were `imported`, `skipped` or `rejected`.
    """
    columns = form.model_dump(include={"id", "subject", "text", "date", "html"})
    choice = ColumnChoice(**columns, date_order=form.date_order or "", slices=form.slice)
    return job_reply(request_ticket_import(call.user, call.project, form.file, choice, form.skip_bad_rows))


@operation(LEADS, status=202)
def import_labels(call: Call, form: LabelsFile) -> JobReply:
    """Import raters' labels, or final ones.

    The job's result counts the `rows`, which were `imported`, `skipped` or `rejected`. That of a failed one lists any
    `unknown_labels`.
    """
    choice = LabelChoice(**form.model_dump(exclude={"file", "skip_bad_rows", "final"}, exclude_none=True))
    final = form.final or ""
    return job_reply(request_label_import(call.user, call.project, form.file, final, choice, form.skip_bad_rows))


@operation(LEADS, status=202)
def import_gold_set(call: Call, form: ExportFile) -> JobReply:
    """Import the zip of a full export into a project without tickets."""
    return job_reply(request_gold_import(call.user, call.project, form.file))


@operation(LEADS, files=("text/csv",))
def download_import_problems(call: Call, job: int) -> StreamingHttpResponse:
    """Download every bad row of an import.

    The list is kept for a day.
    """
    return file_reply(download_problems(call.user, own_job(call, job)))


routes = [
    route(f"{PROJECT}/imports/tickets/", "api_import_tickets", post=import_tickets),
    route(f"{PROJECT}/imports/labels/", "api_import_labels", post=import_labels),
    route(f"{PROJECT}/imports/gold-set/", "api_import_gold_set", post=import_gold_set),
    route(f"{PROJECT}/jobs/<id:job>/problems/", "api_import_problems", get=download_import_problems),
]

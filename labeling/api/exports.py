"""Exporting, and downloading what was exported."""

from typing import Annotated, Literal

from django.http import StreamingHttpResponse

from labeling.actions.exporting import download_archive, request_export
from labeling.actions.table_exports import request_table
from labeling.api.gold_sets import GoldSetName
from labeling.goldset.folder import Contents
from labeling.queries.gold_sets import find_gold_set
from labeling.queries.label_tables import TABLES
from workspace.access import LEADS, SUBMITTERS
from workspace.api.jobs import JobReply, job_reply
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.parsing import Given, Text, one_of
from workspace.jobs.downloads import file_reply


class NewExport(Given):
    gold_set: GoldSetName
    contents: Contents


class TableFormat(Given):
    format: Literal["csv", "jsonl"] = "csv"


class NewTable(TableFormat):
    table: Annotated[Text, one_of(TABLES)]


@operation(SUBMITTERS, status=202)
def export_gold_set(call: Call, body: NewExport) -> JobReply:
    """Pack a gold set as a zip.

    `full` is for leads. Once the job is done, download its file.
    """
    return job_reply(request_export(call.user, find_gold_set(call.project, body.gold_set), body.contents))


@operation(LEADS, status=202)
def export_table(call: Call, body: NewTable) -> JobReply:
    """Write the raw judgments or the disputes to a file.

    Once the job is done, download its file. The caller is never offered these tickets to label.
    """
    return job_reply(request_table(call.user, call.project, body.table, body.format))


@operation(SUBMITTERS, files=("application/zip", "text/csv", "application/octet-stream"))
def download(call: Call, job: int) -> StreamingHttpResponse:
    """Download the file that a job made.

    It is kept for a day, and each download is in the audit trail.
    """
    return file_reply(download_archive(call.user, call.project, job))


routes = [
    route(f"{PROJECT}/exports/", "api_export", post=export_gold_set),
    route(f"{PROJECT}/exports/tables/", "api_export_table", post=export_table),
    route(f"{PROJECT}/jobs/<id:job>/file/", "api_download", get=download),
]

"""Exporting, and downloading what was exported."""

from typing import Annotated

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from pydantic import Field

from labeling.actions.exporting import download_archive, request_export
from labeling.goldset.folder import Contents
from labeling.queries.gold_sets import find_gold_set
from workspace.access import SUBMITTERS
from workspace.api.jobs import JobReply, job_reply
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.parsing import Given, Text
from workspace.jobs.files import file_parts


class NewExport(Given):
    gold_set: Annotated[Text, Field(description="Its name.")]
    contents: Contents


@operation(SUBMITTERS, status=202)
def export_gold_set(call: Call, body: NewExport) -> JobReply:
    """Pack a gold set as a zip.

    `full` is for leads. Once the job is done, download its file.
    """
    return job_reply(request_export(call.user, find_gold_set(call.project, body.gold_set), body.contents))


@operation(SUBMITTERS, files=("application/zip",))
def download(call: Call, job: int) -> StreamingHttpResponse:
    """Download the file that a job made.

    It is kept for a day, and each download is in the audit trail.
    """
    file = download_archive(call.user, call.project, job)
    headers = {"Content-Disposition": content_disposition_header(True, file.name) or ""}
    return StreamingHttpResponse(file_parts(file), content_type="application/zip", headers=headers)


routes = [
    route(f"{PROJECT}/exports/", "api_export", post=export_gold_set),
    route(f"{PROJECT}/jobs/<id:job>/file/", "api_download", get=download),
]

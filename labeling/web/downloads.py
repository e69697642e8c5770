"""Downloading judgments and disputes, and whatever else an export has packed."""

from mimetypes import guess_type

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.http import content_disposition_header

from labeling.actions.exporting import download_archive
from labeling.actions.table_exports import request_table
from labeling.queries.label_tables import TABLES
from workspace.access import LEADS, SUBMITTERS
from workspace.jobs.files import file_parts
from workspace.web.pages import ProjectRequest, go, project_page


@project_page(LEADS)
def downloads(request: ProjectRequest) -> HttpResponse:
    if "table" in request.POST:
        job = request_table(request.user, request.project, request.POST["table"], request.POST.get("format", ""))
        return go(request, "job", job.pk)
    return render(request, "labeling/downloads.html", {"tables": TABLES})


@project_page(SUBMITTERS)
def download(request: ProjectRequest, job: int) -> StreamingHttpResponse:
    file = download_archive(request.user, request.project, job)
    headers = {"Content-Disposition": content_disposition_header(True, file.name) or ""}
    kind = guess_type(file.name)[0] or "application/octet-stream"
    return StreamingHttpResponse(file_parts(file), content_type=kind, headers=headers)


routes = [
    path("tickets/tables/", downloads, name="downloads"),
    path("gold-sets/downloads/<id:job>/", download, name="download"),
]

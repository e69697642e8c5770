"""Downloading judgments and disputes, and whatever else an export has packed."""

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path

from labeling.actions.exporting import download_archive
from labeling.actions.table_exports import request_table
from labeling.queries.label_tables import TABLES
from workspace.access import LEADS, SUBMITTERS
from workspace.jobs.downloads import file_reply
from workspace.web.pages import ProjectRequest, go, project_page


@project_page(LEADS)
def downloads(request: ProjectRequest) -> HttpResponse:
    if "table" in request.POST:
        job = request_table(request.user, request.project, request.POST["table"], request.POST.get("format", ""))
        return go(request, "job", job.pk)
    return render(request, "labeling/downloads.html", {"tables": TABLES})


@project_page(SUBMITTERS)
def download(request: ProjectRequest, job: int) -> StreamingHttpResponse:
    return file_reply(download_archive(request.user, request.project, job))


routes = [
    path("tickets/tables/", downloads, name="downloads"),
    path("gold-sets/downloads/<id:job>/", download, name="download"),
]

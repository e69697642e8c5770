"""Downloading a scorecard's slices."""

from io import BytesIO

from django.http import FileResponse
from django.urls import path

from evaluation.actions.slice_files import download_slices
from evaluation.queries.runs import runs_in_full
from workspace.access import READERS
from workspace.models.lookups import one
from workspace.web.pages import ProjectRequest, project_page


@project_page(READERS)
def slice_file(request: ProjectRequest, number: int, file_type: str) -> FileResponse:
    table = download_slices(request.user, one(runs_in_full(request.project), number=number), file_type)
    name = f"{request.project.slug}-run-{number}-slices.{file_type}"
    return FileResponse(BytesIO(table), as_attachment=True, filename=name)


routes = [path("scorecards/<id:number>/slices.<str:file_type>", slice_file, name="slice_file")]

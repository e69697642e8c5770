"""Sending a stored file, for the pages and the API alike."""

from mimetypes import guess_type

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from workspace.jobs.files import file_parts
from workspace.models import StoredFile


def file_reply(file: StoredFile) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, file.name) or ""}
    kind = guess_type(file.name)[0] or "application/octet-stream"
    return StreamingHttpResponse(file_parts(file), content_type=kind, headers=headers)

"""The server's side of the form editors, whose page posts a JSON document and stays as it is when refused."""

from collections.abc import Callable

import orjson
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.http import content_disposition_header

from workspace.documents import MAX_DOCUMENT_BYTES, Document
from workspace.errors import Invalid, Refusal
from workspace.form_documents import Fields, mapping


def answer(request: HttpRequest, **steps: Callable[[], Fields]) -> HttpResponse:
    """Takes the step that the editor asked for. A refusal with the fact `confirm` can be overruled by posting it."""
    try:
        step = steps.get(request.POST.get("step", ""))
        if step is None:
            raise Invalid("The editor needs JavaScript.")
        return JsonResponse(step())
    except Refusal as refusal:
        return JsonResponse(refusal.as_json(), status=refusal.status)


def posted_fields(request: HttpRequest) -> Fields:
    try:
        return mapping(orjson.loads(request.POST.get("document", "")))
    except orjson.JSONDecodeError:
        raise Invalid("The form did not arrive whole. Send it again.") from None


def uploaded(request: HttpRequest) -> tuple[bytes, str]:
    file = request.FILES.get("file")
    if file is None:
        raise Invalid("Choose a YAML or JSON file.")
    return file.read(MAX_DOCUMENT_BYTES + 1), file.name or ""


def yaml_download(document: Document, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.yaml")}
    return HttpResponse(document.as_yaml(), content_type="application/yaml; charset=utf-8", headers=headers)

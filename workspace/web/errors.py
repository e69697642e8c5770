"""Error pages. Under the API's address they take the API's shape."""

from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from workspace.errors import Forbidden, Invalid, NotFound, Refusal

_TITLES = {403: "Not allowed", 404: "Not found"}
_SET_THE_URL = "The operator sets GOLDGATE_URL to the address that people open."


def refusal_page(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return JsonResponse(refusal.as_json(), status=refusal.status)
    context = {"refusal": refusal, "title": _TITLES.get(refusal.status, "That was not done")}
    return render(request, "workspace/refusal.html", context, status=refusal.status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return refusal_page(request, Invalid(f"Goldgate does not answer under this host name. {_SET_THE_URL}"))
    too_big = isinstance(exception, RequestDataTooBig)
    return refusal_page(request, Invalid("The request is too large." if too_big else "The request is malformed."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_page(request, NotFound("There is nothing at this address."))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    if reason.startswith(("Origin", "Referer")):
        return refusal_page(
            request, Forbidden(f"This form came from an address that is not Goldgate's. {_SET_THE_URL}")
        )
    return refusal_page(request, Forbidden("This form has expired. Go back, reload the page and send it again."))

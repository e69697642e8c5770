"""Error pages. Under the API's address they take the API's shape."""

import logging
import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from workspace.errors import Forbidden, Invalid, NotFound, Refusal
from workspace.outages import Unavailable, outage
from workspace.web.proxy import is_own_path, names_another_path

log = logging.getLogger(__name__)

_TITLES = {403: "Not allowed", 404: "Not found"}
_SET_THE_URL = "The operator sets GOLDGATE_URL to the address that people open."
_RETRY_SECONDS = 5


class _Crash(Refusal):
    code = "server_error"


def _in_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def refusal_page(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if _in_api(request):
        return JsonResponse(refusal.as_json(), status=refusal.status)
    context = {"refusal": refusal, "title": _TITLES.get(refusal.status, "That was not done")}
    return render(request, "workspace/refusal.html", context, status=refusal.status)


def wrong_address(request: HttpRequest) -> Refusal | None:
    if names_another_path(request):
        return Invalid(f"The proxy serves Goldgate under another path than it expects. {_SET_THE_URL}")
    # No name or search holds a NUL, and PostgreSQL would answer one with an error.
    if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
        return Invalid("The address holds a NUL character.")
    return None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if cause := outage(exception):  # Django blames the request for a session that it could not save.
        return _unavailable(request, cause)
    if isinstance(exception, DisallowedHost):
        return refusal_page(request, Invalid(f"Goldgate does not answer under this host name. {_SET_THE_URL}"))
    too_big = isinstance(exception, RequestDataTooBig)
    return refusal_page(request, Invalid("The request is too large." if too_big else "The request is malformed."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    hint = "" if is_own_path(request.path_info) else f" Should Goldgate be here? {_SET_THE_URL}"
    return refusal_page(request, NotFound(f"There is nothing at this address.{hint}"))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    if reason.startswith(("Origin", "Referer")):
        return refusal_page(
            request, Forbidden(f"This form came from an address that is not Goldgate's. {_SET_THE_URL}")
        )
    return refusal_page(request, Forbidden("This form has expired. Go back, reload the page and send it again."))


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this for an error in a view or in a middleware, such as the one that reads the session."""
    if cause := outage(sys.exception()):
        return _unavailable(request, cause)
    log.exception("A request crashed.")
    if _in_api(request):
        return JsonResponse(_Crash("Goldgate met an error. The server's log has its place.").as_json(), status=500)
    return HttpResponse(render_to_string("500.html"), status=500)


def _unavailable(request: HttpRequest, cause: Unavailable) -> HttpResponse:
    """Rendered without the request, whose user and messages are in the database."""
    log.warning(cause.message, exc_info=True)
    headers = {"Retry-After": str(_RETRY_SECONDS)}
    if _in_api(request):
        return JsonResponse(cause.as_json(), status=cause.status, headers=headers)
    return HttpResponse(render_to_string("503.html", {"cause": cause.message}), status=cause.status, headers=headers)

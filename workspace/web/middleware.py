"""What happens around every request."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from workspace.errors import Invalid, Refusal
from workspace.web.errors import refusal_page

Handler = Callable[[HttpRequest], HttpResponse]

_POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def protective_headers(respond: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response.setdefault("Content-Security-Policy", _POLICY)
        response.setdefault("Cache-Control", "no-store")  # Pages hold customers' words.
        return response

    return middleware


class RefusalMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        # No name or search holds a NUL, and PostgreSQL would answer one with an error.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return refusal_page(request, Invalid("The address holds a NUL character."))
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refusal_page(request, error) if isinstance(error, Refusal) else None

"""What happens around every request."""

import logging
import time
from collections.abc import Callable
from http import HTTPMethod

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from workspace.errors import Refusal
from workspace.web.errors import refusal_page, wrong_address

log = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]

_POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def request_log(respond: Handler) -> Handler:
    """Names the route and never the address, which can hold a search or a password link."""

    def middleware(request: HttpRequest) -> HttpResponse:
        start = time.perf_counter()
        response = respond(request)
        route = request.resolver_match and request.resolver_match.view_name
        level = logging.WARNING if response.status_code >= 500 else logging.INFO
        if log.isEnabledFor(level):
            facts = {
                "method": request.method if request.method in HTTPMethod.__members__ else None,
                "route": route,
                "status": response.status_code,
                "ms": round(1000 * (time.perf_counter() - start), 1),
            }
            log.log(level, "Answered a request.", extra={"facts": facts})
        return response

    return middleware


def protective_headers(respond: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response.setdefault("Content-Security-Policy", _POLICY)
        response.setdefault("Cache-Control", "no-store")  # Pages hold customers' words.
        return response

    return middleware


class RefusalMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        refusal = wrong_address(request)
        return refusal_page(request, refusal) if refusal else None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refusal_page(request, error) if isinstance(error, Refusal) else None

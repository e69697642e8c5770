"""Reading a request as its sender meant it, whatever a proxy has done to it on the way."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.urls import get_resolver
from django.utils.deprecation import MiddlewareMixin

from workspace.web.health import PROBES


class PublicAddressMiddleware(MiddlewareMixin):
    """No header is believed over GOLDGATE_URL, so it does not matter who can send one."""

    def process_request(self, request: HttpRequest) -> None:
        prefix, meta = settings.FORCE_SCRIPT_NAME or "", request.META
        if prefix and f"{request.path_info}/".startswith(f"{prefix}/"):  # The proxy has left it on.
            request.path_info = meta["PATH_INFO"] = request.path_info.removeprefix(prefix) or "/"
            request.path = prefix + request.path_info
        probe = request.path_info in PROBES
        if probe:  # A load balancer asks by IP address, and over plain HTTP.
            meta["HTTP_HOST"] = "localhost"
        elif settings.SECURE_SSL_HOST and _host_name(meta.get("HTTP_HOST", "")) == _host_name(settings.SECURE_SSL_HOST):
            meta["HTTP_HOST"] = settings.SECURE_SSL_HOST  # Proxies drop the port. A form from a wrong one is refused.
        if settings.SECURE_SSL_REDIRECT and (probe or meta.get("HTTP_X_FORWARDED_PROTO") != "http"):
            meta["wsgi.url_scheme"] = "https"


def _host_name(host: str) -> str:
    return split_domain_port(host)[0]


def names_another_path(request: HttpRequest) -> bool:
    """Of a proxy that strips its path, this header is the only sign that GOLDGATE_URL lacks it."""
    named = request.headers.get("X-Forwarded-Prefix")
    return named is not None and named.rstrip("/") != (settings.FORCE_SCRIPT_NAME or "")


def is_own_path(path: str) -> bool:
    """Whether it begins as one of Goldgate's own addresses does."""
    return path.lstrip("/").partition("/")[0] in _own_folders()


@cache
def _own_folders() -> set[str]:
    def first_parts(patterns: Iterable[Any]) -> set[str]:
        found = set()
        for each in patterns:
            first = str(each.pattern).partition("/")[0]
            found |= {first} if first else first_parts(getattr(each, "url_patterns", ()))
        return found

    return {"static", *first_parts(get_resolver().url_patterns)}

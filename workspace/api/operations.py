"""Turning annotated functions into the API's addresses.

A function's parameters `body`, `form` and `query` are read from the request into the types that they name. Those
types, its return type and its docstring also make its part of the schema, so the two cannot drift apart.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import orjson
from django.http import HttpResponseBase
from django.urls import URLPattern, path
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser, FormParser, MultiPartParser
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from workspace.access import authorize, find_project
from workspace.api.errors import LengthRequired, TooLarge
from workspace.api.parsing import Json, JsonDocument, YamlDocument, parsed, parsed_fields
from workspace.documents import MAX_DOCUMENT_BYTES, Document
from workspace.models import Project, Role, User
from workspace.tables.limits import MAX_FILE_BYTES

PROJECT = "projects/<str:slug>"


class Call(Request):
    """`project` and `role` are there if the address names a project."""

    user: User
    project: Project
    role: Role


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    roles: Collection[Role]  # none where no project is concerned
    status: int
    files: tuple[str, ...]  # the media types of a reply that is a file

    @property
    def shapes(self) -> dict[str, Any]:
        return self.function.__annotations__

    @cached_property
    def parsers(self) -> list[BaseParser]:
        if "form" in self.shapes:
            return [MultiPartParser(), FormParser()]
        return [JsonDocument(), YamlDocument()] if issubclass(self.shapes.get("body", object), Document) else [Json()]

    def check_length(self, request: Request) -> None:
        """Before anything is read. Django takes a body without a length for an empty one, which means defaults."""
        length = request.META.get("CONTENT_LENGTH") or ""
        if not length and "HTTP_TRANSFER_ENCODING" in request.META and {"body", "form"} & self.shapes.keys():
            raise LengthRequired
        most = MAX_DOCUMENT_BYTES + (MAX_FILE_BYTES if "form" in self.shapes else 0)
        if length.isdecimal() and int(length) > most:
            raise TooLarge(f"The body is larger than {most // 1_000_000:,} MB.")

    def __call__(self, call: Call, **arguments: Any) -> HttpResponseBase:
        shapes = self.shapes
        if "slug" in arguments:
            call.project = find_project(arguments.pop("slug"))
            call.role = authorize(call.user, call.project, self.roles)
        if "query" in shapes:
            arguments["query"] = parsed_fields(shapes["query"], call.query_params)
        if "form" in shapes:
            arguments["form"] = parsed_fields(shapes["form"], call.data)
        if (body := shapes.get("body")) and issubclass(body, Document):
            arguments["body"] = body.read(*call.data or (b"", "The body"))
        elif body:
            arguments["body"] = parsed(body, call.data)
        reply = self.function(call, **arguments)
        return reply if isinstance(reply, HttpResponseBase) else Response(reply, self.status)


def operation(
    roles: Collection[Role] = (), *, status: int = 200, files: tuple[str, ...] = ()
) -> Callable[[Callable[..., Any]], Operation]:
    return lambda function: Operation(function, roles, status, files)


class _Renderer(JSONRenderer):
    def render(self, data: Any, *_: Any, **__: Any) -> bytes:
        options = orjson.OPT_UTC_Z | orjson.OPT_SERIALIZE_NUMPY
        return b"" if data is None else orjson.dumps(data, lambda document: document.model_dump(mode="json"), options)


class _OneFormat(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        """Whoever accepts only a zip must still be told why there is none."""
        return renderers[0], renderers[0].media_type


class Address(APIView):
    operations: dict[str, Operation]  # by method
    parser_classes = ()
    renderer_classes = [_Renderer]
    content_negotiation_class = _OneFormat

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if asked := self.operations.get(request.method or ""):
            asked.check_length(request)
            request.parsers = asked.parsers
        super().initial(request, *args, **kwargs)


def route(address: str, name: str, **methods: Operation) -> URLPattern:
    """`methods` are named get, post, put and delete."""
    operations = {method.upper(): each for method, each in methods.items()}
    attributes = {"operations": operations, "http_method_names": list(methods), **methods}
    view: type[Address] = type(name, (Address,), attributes)
    return path(address, view.as_view(), name=name)

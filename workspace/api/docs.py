"""The schema and the page that shows it. They hold nobody's data, so they need no sign-in."""

from django.http import HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import get_script_prefix, path
from rest_framework.request import Request

from workspace.api.operations import Address


class _Public(Address):
    operations = {}
    http_method_names = ["get"]
    authentication_classes = permission_classes = ()
    schema = None


class Schema(_Public):
    def get(self, request: Request) -> HttpResponse:
        from workspace.api.schema import openapi

        return JsonResponse(openapi() | {"servers": [{"url": get_script_prefix().rstrip("/") or "/"}]})


class Docs(_Public):
    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(render_to_string("workspace/api_docs.html"))


routes = [path("schema/", Schema.as_view(), name="api_schema"), path("docs/", Docs.as_view(), name="api_docs")]

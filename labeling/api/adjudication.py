"""The adjudication loop."""

from dataclasses import asdict, dataclass

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.actions.adjudication import Ruling, Selection, ask_for_another_judgment, decide, open_docket
from workspace.access import find_project
from workspace.api.parsing import caller, parsed


@dataclass(frozen=True)
class Seen:
    version: int


@api_view(["POST"])  # Not GET, because seeing a dispute is recorded.
def disputes(request: Request, slug: str) -> Response:
    return Response(asdict(open_docket(caller(request), find_project(slug), parsed(Selection, request.data))))


@api_view(["POST"])
def decision(request: Request, slug: str, ticket: int) -> Response:
    return Response({"labels": decide(caller(request), find_project(slug), ticket, parsed(Ruling, request.data))})


@api_view(["POST"])
def another_judgment(request: Request, slug: str, ticket: int) -> Response:
    ask_for_another_judgment(caller(request), find_project(slug), ticket, parsed(Seen, request.data).version)
    return Response({})

"""The labeling loop. Every reply is made of `labeling.blind` values."""

from dataclasses import asdict, dataclass

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from labeling import blind
from labeling.actions.judgments import Submission, skip_assignment, submit_judgment
from labeling.actions.leases import acknowledge_card, take_assignments
from labeling.queries.cards import changes_since, current_card
from workspace.access import EVERYONE, LABELERS, authorize, find_project
from workspace.api.parsing import caller, parsed

_JUDGMENTS_LISTED = 20


@dataclass(frozen=True)
class Acknowledgement:
    version: int


@api_view(["POST"])
def assignments(request: Request, slug: str) -> Response:
    return Response(asdict(take_assignments(caller(request), find_project(slug))))


@api_view(["POST"])
def judgment(request: Request, assignment: int) -> Response:
    labels, desk = submit_judgment(caller(request), assignment, parsed(Submission, request.data))
    return Response({"labels": labels, **asdict(desk)})


@api_view(["POST"])
def skip(request: Request, assignment: int) -> Response:
    return Response(asdict(skip_assignment(caller(request), assignment)))


@api_view(["GET"])
def own_work(request: Request, slug: str) -> Response:
    user, project = caller(request), find_project(slug)
    authorize(user, project, LABELERS)
    recent = blind.own_judgments(project, user, current_card(project).card, _JUDGMENTS_LISTED)
    return Response({"progress": asdict(blind.own_progress(project, user)), "judgments": list(map(asdict, recent))})


@api_view(["GET"])
def card(request: Request, slug: str) -> Response:
    project = find_project(slug)
    authorize(caller(request), project, EVERYONE)
    version = current_card(project)
    return Response({"version": version.number, "card": version.card.model_dump(mode="json")})


@api_view(["GET"])
def card_changes(request: Request, slug: str, since: int) -> Response:
    project = find_project(slug)
    authorize(caller(request), project, EVERYONE)
    number = current_card(project).number
    return Response({"version": number, "changes": list(map(asdict, changes_since(project, since, number)))})


@api_view(["POST"])
def acknowledgement(request: Request, slug: str) -> Response:
    user, project = caller(request), find_project(slug)
    acknowledge_card(user, project, parsed(Acknowledgement, request.data).version)
    return Response(asdict(take_assignments(user, project)))

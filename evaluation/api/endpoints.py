"""Registering endpoints, and running them."""

import json
from datetime import datetime
from typing import Annotated, Any, cast

from pydantic import Field
from typing_extensions import TypedDict

from evaluation.actions import endpoints
from evaluation.api.runs import RunChoice
from evaluation.endpoints.kinds import KINDS
from evaluation.models import Endpoint
from evaluation.queries.endpoints import listed_endpoints
from workspace.access import SUBMITTERS
from workspace.api.jobs import JobReply, job_reply
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.paging import Page, Paging, page
from workspace.api.parsing import Given, Text, one_of
from workspace.models.lookups import one


class NewEndpoint(Given):
    name: Text
    version: Text
    kind: Annotated[Text, one_of(KINDS)]
    url: Annotated[Text, Field(description="In full. The operator must have listed its host.")]
    model: Annotated[Text, Field(description="Required for chat.")] = ""
    parameters: Annotated[dict[str, Any], Field(description="Added to every request. Never put a key here.")] = {}
    concurrency: Annotated[int, Field(ge=1, le=endpoints.MAX_CONCURRENCY)] = endpoints.Registration.concurrency


class EndpointReply(TypedDict):
    number: int
    name: str
    version: str
    kind: str
    url: str
    model: str
    parameters: dict[str, Any]
    concurrency: int
    created_at: datetime


def _described(endpoint: Endpoint) -> EndpointReply:
    return cast(EndpointReply, {field: getattr(endpoint, field) for field in EndpointReply.__annotations__})


@operation(SUBMITTERS)
def list_endpoints(call: Call, query: Paging) -> Page[EndpointReply]:
    """List the endpoints."""
    return page(listed_endpoints(call.project), query, _described)


@operation(SUBMITTERS, status=201)
def register_endpoint(call: Call, body: NewEndpoint) -> EndpointReply:
    """Register a version of an endpoint."""
    parameters = json.dumps(body.parameters, ensure_ascii=False)
    given = endpoints.Registration(**body.model_dump(exclude={"parameters"}), parameters=parameters)
    return _described(endpoints.register_endpoint(call.user, call.project, given))


@operation(SUBMITTERS)
def read_endpoint(call: Call, number: int) -> EndpointReply:
    """Read an endpoint."""
    return _described(one(listed_endpoints(call.project), number=number))


@operation(SUBMITTERS, status=202)
def run_endpoint(call: Call, number: int, form: RunChoice) -> JobReply:
    """Call an endpoint on every ticket of a split, and judge it.

    The job's result has `run` and `verdict`. A run that was stopped resumes.
    """
    endpoint = one(listed_endpoints(call.project), number=number)
    attached = form.attached(call.project)
    return job_reply(endpoints.request_endpoint_run(call.user, *form.found_in(call.project), endpoint, attached))


routes = [
    route(f"{PROJECT}/endpoints/", "api_endpoints", get=list_endpoints, post=register_endpoint),
    route(f"{PROJECT}/endpoints/<id:number>/", "api_endpoint", get=read_endpoint),
    route(f"{PROJECT}/endpoints/<id:number>/runs/", "api_run_endpoint", post=run_endpoint),
]

"""Erasing tickets."""

from datetime import datetime
from typing import Annotated

from django.utils import timezone
from pydantic import Field
from typing_extensions import TypedDict

from labeling.actions.erasure import plan_erasure, request_erasure
from labeling.models import Erasure
from labeling.queries import erasure_preview as preview
from labeling.queries.erasure_scope import Scope, Wanted
from workspace.access import LEADS
from workspace.api.jobs import JobReply, job_reply
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.paging import Page, Paging, page
from workspace.api.parsing import Given, Text
from workspace.models.lookups import one


class ErasureChoice(Given):
    values: Annotated[list[Text], Field(description="Ids, or with `column` its values.", examples=[["1"]])]
    column: Text = ""
    identical: Annotated[bool, Field(description="Also other tickets with the same text.")] = False
    personal: Annotated[
        list[Text] | None, Field(description="The columns that identify a person. By default they are guessed.")
    ] = None

    def scope(self, call: Call) -> Scope:
        return plan_erasure(call.user, call.project, Wanted(self.values, self.column, self.identical), self.personal)


class NewErasure(ErasureChoice):
    seal: Annotated[Text, Field(description="The preview's. If other tickets match by now, nothing is erased.")]


class Extent(TypedDict):
    counts: dict[str, int | bool]
    personal: list[str]


class ErasurePreview(Extent):
    """`identical_left` counts other tickets with the same text. `copies` have left Goldgate, and are out of reach."""

    identical_left: int
    copies: list[preview.Copy]
    seal: str


class ErasureSummary(Extent):
    number: int
    at: datetime


class ErasureReply(ErasureSummary):
    ids: list[str]
    copies: list[preview.Copy]


def _summary(erasure: Erasure) -> ErasureSummary:
    return {"number": erasure.number, "at": erasure.at, "counts": erasure.counts, "personal": erasure.personal}


@operation(LEADS)
def preview_erasure(call: Call, body: ErasureChoice) -> ErasurePreview:
    """Count what an erasure would take.

    It changes nothing. This is a POST so that what is searched for reaches no log.
    """
    scope = body.scope(call)
    return {
        "counts": preview.erasure_counts(scope),
        "personal": list(scope.personal),
        "identical_left": preview.identical_left(scope).count(),
        "copies": preview.copies_of(call.project, scope.ids, timezone.now()),
        "seal": preview.seal_of(scope.ids),
    }


@operation(LEADS, status=202)
def erase_tickets(call: Call, body: NewErasure) -> JobReply:
    """Erase tickets' text and personal columns for good.

    The job's result has the number of the `erasure`.
    """
    return job_reply(request_erasure(call.user, body.scope(call), body.seal))


@operation(LEADS)
def list_erasures(call: Call, query: Paging) -> Page[ErasureSummary]:
    """List the erasures."""
    return page(call.project.erasures.all(), query, _summary)


@operation(LEADS)
def read_erasure(call: Call, number: int) -> ErasureReply:
    """Read what an erasure took, and who has a copy of it."""
    erasure: Erasure = one(call.project.erasures.all(), number=number)
    keys = dict(erasure.tickets.order_by("pk").values_list("pk", "ticket__key"))
    copies = preview.copies_of(call.project, list(keys), erasure.at)
    return {**_summary(erasure), "ids": list(keys.values()), "copies": copies}


routes = [
    route(f"{PROJECT}/erasures/preview/", "api_erasure_preview", post=preview_erasure),
    route(f"{PROJECT}/erasures/", "api_erasures", get=list_erasures, post=erase_tickets),
    route(f"{PROJECT}/erasures/<id:number>/", "api_erasure", get=read_erasure),
]

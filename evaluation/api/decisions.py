"""Signing and reading decision records."""

from typing import Annotated, Any, Literal

from django.http import HttpResponse
from pydantic import Field
from typing_extensions import TypedDict

from evaluation.actions import decisions
from evaluation.api.provenance import ProvenanceReply, provenance_reply
from evaluation.api.runs import run_numbered
from evaluation.queries.decisions import draft_of, listed_records, reading_of
from evaluation.record.content import Reading
from evaluation.record.markdown import as_markdown
from evaluation.scoring.verdicts import Verdict
from workspace.access import LEADS, READERS
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.paging import Page, Paging, page
from workspace.api.parsing import Given, Text
from workspace.models.lookups import one

Outcome = Literal["ship", "do not ship"]


class DraftReply(ProvenanceReply):
    """`doubts` say what has happened since the run. `supersedes` is the number of its latest record."""

    doubts: list[str]
    checklist: list[str]
    supersedes: int | None
    seal: str


class Signing(Given):
    decision: Outcome
    reason: Annotated[Text, Field(description="Required to ship on any verdict but PASS.")] = ""
    ticked: Annotated[list[Text], Field(description="From the draft's `checklist`. Shipping needs them all.")] = []
    seal: Annotated[Text, Field(description="The draft's. If there is anything new to read, signing is refused.")]


class RecordSummary(TypedDict):
    number: int
    run: int
    candidate: str
    verdict: Verdict
    decision: Outcome
    override: bool
    signed_by: str
    signed_at: str
    superseded_by: int | None


class RecordReply(RecordSummary):
    """`record` is every word and figure that this role may read, and `digest` is its SHA-256."""

    notices: list[str]
    digest: str
    record: dict[str, Any]


def _summary(content: dict[str, Any], superseded_by: int | None) -> RecordSummary:
    return {
        "number": content["number"],
        "run": content["run"],
        "candidate": content["candidate"],
        "verdict": content["verdict"],
        "decision": content["decision"],
        "override": content["override"],
        "signed_by": content["signed_by"],
        "signed_at": content["signed_at"],
        "superseded_by": superseded_by,
    }


def _described(reading: Reading) -> RecordReply:
    summary = _summary(reading.content, reading.superseded_by)
    return {**summary, "notices": reading.notices, "digest": reading.digest, "record": reading.content}


@operation(LEADS)
def read_draft(call: Call, number: int) -> DraftReply:
    """Read what must be known before a run is signed."""
    draft = draft_of(run_numbered(call.project, number))
    stated, checklist = provenance_reply(draft.subject.provenance), list(draft.subject.plan.checklist)
    return {
        **stated,
        "doubts": draft.doubts,
        "checklist": checklist,
        "supersedes": draft.supersedes,
        "seal": draft.seal,
    }


@operation(LEADS, status=201)
def sign_record(call: Call, number: int, body: Signing) -> RecordReply:
    """Sign a decision on a run."""
    run, ships = run_numbered(call.project, number), body.decision == "ship"
    record = decisions.sign_record(call.user, run, ships=ships, reason=body.reason, seal=body.seal, ticked=body.ticked)
    return _described(reading_of(record, call.role))


@operation(READERS)
def list_records(call: Call, query: Paging) -> Page[RecordSummary]:
    """List the decision records."""
    return page(listed_records(call.project), query, lambda record: _summary(record.copy, record.superseded_by))


@operation(READERS)
def read_record(call: Call, number: int) -> RecordReply:
    """Read a decision record.

    This counts as a download in the audit trail.
    """
    return _described(decisions.download_record(call.user, one(call.project.records.all(), number=number), "json"))


@operation(READERS, files=("text/markdown",))
def download_record(call: Call, number: int) -> HttpResponse:
    """Download a decision record as Markdown."""
    reading = decisions.download_record(call.user, one(call.project.records.all(), number=number), "md")
    return HttpResponse(as_markdown(reading), content_type="text/markdown; charset=utf-8")


routes = [
    route(f"{PROJECT}/runs/<id:number>/decision/", "api_sign_record", get=read_draft, post=sign_record),
    route(f"{PROJECT}/decisions/", "api_records", get=list_records),
    route(f"{PROJECT}/decisions/<id:number>/", "api_record", get=read_record),
    route(f"{PROJECT}/decisions/<id:number>/markdown/", "api_record_markdown", get=download_record),
]

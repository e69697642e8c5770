"""A run's scorecard, and the tickets behind its counts."""

from io import BytesIO
from typing import Annotated, Any, cast

from django.http import FileResponse
from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from evaluation.actions.run_tickets import open_tickets
from evaluation.actions.slice_files import download_slices
from evaluation.api.runs import run_numbered
from evaluation.queries.disclosure import disclosed
from evaluation.queries.run_tickets import OUTCOME_TITLES, Selection
from evaluation.scoring.verdicts import Verdict
from labeling.api.exports import TableFormat
from workspace.access import READERS, SUBMITTERS
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.paging import Page, Paging
from workspace.api.parsing import Text, one_of

_AND_MORE = with_config(ConfigDict(extra="allow"))


@_AND_MORE
class JudgedCriterion(TypedDict):
    """Where `value`, `low` or `high` is null, `reason` says why."""

    metric: str
    title: str
    at_least: float | None
    at_most: float | None
    value: float | None
    low: float | None
    high: float | None
    reason: str | None
    verdict: Verdict


@_AND_MORE
class SliceCounts(TypedDict):
    """`slice` is `all`, or `column=value`."""

    question: str
    slice: str
    total: int
    answered: int
    abstained: int
    wrong: int


@_AND_MORE
class ScorecardReply(TypedDict):
    """`criteria` are in the plan's order. `action` is what the plan says to do on this verdict."""

    verdict: Verdict
    reason: str
    attempt: int | None
    caveats: list[str]
    action: str
    criteria: list[JudgedCriterion]
    slices: list[SliceCounts]
    questions: list[dict[str, Any]]
    baselines: list[dict[str, Any]]
    digests: dict[str, str]


class ScoredQuery(Paging):
    question: Annotated[Text, Field(description="By default the card's first.")] = ""
    slice: Text = Selection.slice
    outcome: Annotated[Text, one_of(filter(None, OUTCOME_TITLES))] = ""
    truth: Annotated[Text, Field(description="The key of the gold label.")] = ""
    answer: Annotated[Text, Field(description="The key of the candidate's label.")] = ""


class ScoredTicket(TypedDict):
    """`answer` is null for an abstention. So is `incumbent`, and also where the run has none."""

    id: str
    subject: str
    text: str
    outcome: str
    truth: str
    answer: str | None
    incumbent: str | None
    confidence: float | None
    fell_back: bool


@operation(READERS)
def read_scorecard(call: Call, number: int) -> ScorecardReply:
    """Read a scorecard.

    On test, engineers and viewers do not get the figures of so few tickets that they would give labels away.
    """
    return cast(ScorecardReply, disclosed(run_numbered(call.project, number), call.role))


@operation(READERS, files=("text/csv", "application/octet-stream"))
def download_slice_table(call: Call, number: int, query: TableFormat) -> FileResponse:
    """Download a scorecard's slices as a table."""
    table = download_slices(call.user, run_numbered(call.project, number), query.format)
    return FileResponse(BytesIO(table), as_attachment=True, filename=f"run-{number}-slices.{query.format}")


@operation(SUBMITTERS)
def list_scored_tickets(call: Call, number: int, query: ScoredQuery) -> Page[ScoredTicket]:
    """List the tickets behind a count.

    On test, for leads alone. Tickets that are being labeled again are left out. Keep `limit` the same between pages.
    """
    run = run_numbered(call.project, number)
    card = run.gold_set.card.card
    question = card.question(query.question or card.questions[0].key)
    selection = Selection(**query.model_dump(exclude=set(Paging.model_fields)) | {"question": question.key})
    opened = open_tickets(call.user, run, selection, str(query.after + 1), query.limit)
    keys = {title: key for key, title in question.titles.items()}
    results = [
        ScoredTicket(
            id=ticket.key,
            subject=ticket.subject,
            text=ticket.text,
            outcome=scored.kind,
            truth=keys[scored.truth],
            answer=keys.get(scored.answer, scored.answer) or None,
            incumbent=keys.get(scored.incumbent, scored.incumbent) or None,
            confidence=scored.confidence,
            fell_back=scored.fell_back,
        )
        for ticket, scored in opened.rows
    ]
    return Page(results=results, next=opened.page.number if opened.page.has_next() else None)


routes = [
    route(f"{PROJECT}/runs/<id:number>/scorecard/", "api_scorecard", get=read_scorecard),
    route(f"{PROJECT}/runs/<id:number>/slices/", "api_slices", get=download_slice_table),
    route(f"{PROJECT}/runs/<id:number>/tickets/", "api_scored_tickets", get=list_scored_tickets),
]

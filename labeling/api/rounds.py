"""Starting rounds and following them."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field
from typing_extensions import TypedDict

from labeling.actions import rounds
from labeling.api.tickets import Narrowing
from labeling.blind import shown_columns
from labeling.queries.populations import Population, told_filter
from labeling.queries.rounds import RoundProgress, round_progress
from workspace.access import LEADS
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.paging import Page, Paging, page
from workspace.api.parsing import Number
from workspace.errors import NotFound
from workspace.models import User

Overlap = Annotated[int, Field(ge=1, le=rounds.MAX_OVERLAP, description="People who label each ticket.")]
Seed = Annotated[int, Field(ge=0, le=rounds.MAX_SEED, description="The same seed draws the same tickets.")]


class NewRound(Narrowing):
    size: Annotated[Number | None, Field(description="By default every ticket that needs labels.")] = None
    overlap: Overlap = 2
    seed: Seed | None = None
    pilot: Annotated[bool, Field(description="Every agent labels every ticket, and none enters the test.")] = False
    leads_too: Annotated[bool, Field(description="In a pilot, the leads label every ticket too.")] = False
    affected_by: Annotated[
        Number | None, Field(description="A version of the card: label again what its changes may have changed.")
    ] = None


class RoundReply(TypedDict):
    """`open`, `closed` and `short_of_people` count tickets.

    Only whoever started the round is told the hidden column that it was drawn by. Other leads may label in it.
    """

    number: int
    kind: str
    size: int
    overlap: int
    seed: int
    population: int
    filter: dict[str, Any]
    design: int | None
    paused: bool
    started_at: datetime
    closed_at: datetime | None
    open: int
    closed: int
    short_of_people: int
    judgments: int
    judgments_left: int
    by_person: dict[str, int]


def _described(progress: RoundProgress, user: User, shown: list[str]) -> RoundReply:
    drawn = progress.round
    chosen = drawn.design.get("filter", {})
    return {
        "number": drawn.number,
        "kind": drawn.kind,
        "size": drawn.size,
        "overlap": drawn.overlap,
        "seed": drawn.design["seed"],
        "population": drawn.design["population"],
        "filter": chosen if drawn.started_by_id == user.pk else told_filter(chosen, shown),
        "design": drawn.design.get("design"),
        "paused": drawn.paused,
        "started_at": drawn.started_at,
        "closed_at": drawn.closed_at,
        "open": progress.open,
        "closed": progress.closed,
        "short_of_people": progress.short_of_people,
        "judgments": progress.judgments,
        "judgments_left": progress.judgments_left,
        "by_person": dict(progress.by_person),
    }


def _by_number(call: Call) -> dict[int, RoundReply]:
    shown = shown_columns(call.project)
    return {each.round.number: _described(each, call.user, shown) for each in round_progress(call.project)}


def round_reply(call: Call, number: int) -> RoundReply:
    if found := _by_number(call).get(number):
        return found
    raise NotFound(f"There is no round {number}.")


@operation(LEADS)
def list_rounds(call: Call, query: Paging) -> Page[RoundReply]:
    """List the rounds, with their progress."""
    known = _by_number(call)
    return page(call.project.rounds.filter(number__in=known), query, lambda each: known[each.number])


@operation(LEADS, status=201)
def start_round(call: Call, body: NewRound) -> RoundReply:
    """Draw a random sample for blind labeling."""
    body.check(call.project)
    population = Population(**body.model_dump(include={*Narrowing.model_fields, "affected_by"}))
    draw = body.model_dump(include={"size", "overlap", "seed", "pilot"})
    agents_only = body.pilot and not body.leads_too
    new = rounds.start_round(call.user, call.project, population=population, agents_only=agents_only, **draw)
    return round_reply(call, new.number)


@operation(LEADS)
def read_round(call: Call, number: int) -> RoundReply:
    """Read a round's progress."""
    return round_reply(call, number)


@operation(LEADS)
def pause_round(call: Call, number: int) -> RoundReply:
    """Pause a round."""
    rounds.set_round_paused(call.user, call.project, number, paused=True)
    return round_reply(call, number)


@operation(LEADS)
def resume_round(call: Call, number: int) -> RoundReply:
    """Resume a paused round."""
    rounds.set_round_paused(call.user, call.project, number, paused=False)
    return round_reply(call, number)


@operation(LEADS)
def close_round(call: Call, number: int) -> RoundReply:
    """End a round before it has finished."""
    rounds.close_round(call.user, call.project, number)
    return round_reply(call, number)


routes = [
    route(f"{PROJECT}/rounds/", "api_rounds", get=list_rounds, post=start_round),
    route(f"{PROJECT}/rounds/<id:number>/", "api_round", get=read_round),
    route(f"{PROJECT}/rounds/<id:number>/pause/", "api_pause_round", post=pause_round),
    route(f"{PROJECT}/rounds/<id:number>/resume/", "api_resume_round", post=resume_round),
    route(f"{PROJECT}/rounds/<id:number>/close/", "api_close_round", post=close_round),
]

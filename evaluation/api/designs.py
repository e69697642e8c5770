"""Rounds that are drawn with a candidate in mind: designs and top-ups."""

from dataclasses import fields
from datetime import date
from typing import Annotated, Any

from pydantic import Field

from evaluation.actions import designs
from evaluation.actions.pool_predictions import request_pool_predictions
from evaluation.actions.top_ups import start_top_up
from evaluation.api.plans import plan_numbered
from evaluation.api.runs import CandidateName, run_numbered
from evaluation.designs.choice import WAYS, Choice
from evaluation.models import Candidate
from evaluation.queries.design_previews import preview_design
from evaluation.queries.designs import described, find_design, listed_designs
from evaluation.queries.proposals import propose
from evaluation.queries.runs import find_candidate
from labeling.api.rounds import Overlap, RoundReply, Seed, round_reply
from workspace.access import LEADS, SUBMITTERS
from workspace.api.jobs import JobReply, job_reply
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.paging import Page, Paging, page
from workspace.api.parsing import File, Given, Number, Text, one_of
from workspace.models import Project


class PoolPredictions(Given):
    predictions: File
    name: CandidateName = ""


class Draw(Given):
    size: Annotated[Number, Field(ge=1, description="Tickets to draw.")]
    overlap: Overlap = 2


class DesignChoice(Given):
    by: Annotated[Text, one_of(WAYS)]
    candidate: Annotated[Text, Field(description="The name of stored predictions.")] = ""
    against: Annotated[Text, Field(description="Those of the incumbent, for a comparison.")] = ""
    question: Annotated[Text, Field(description="By default the card's first.")] = ""
    margin: Annotated[float, Field(description="The fall in accuracy that a comparison allows.")] = Choice.margin
    threshold: Annotated[float | None, Field(description="In a comparison, both abstain below it.")] = None
    keywords: Annotated[tuple[Text, ...], Field(description="Tickets that hold any are oversampled.")] = ()
    column: Annotated[Text, Field(description="The slice column.")] = ""
    oversample: Annotated[tuple[Text, ...], Field(description="Predicted labels, or values of the column.")] = ()
    factor: Annotated[float, Field(description="How many times as often.")] = Choice.factor
    first_day: date | None = None
    last_day: date | None = None
    keep_duplicates: Annotated[bool, Field(description="Repeated texts are real traffic: keep each.")] = False

    def found_in(self, project: Project) -> tuple[Choice, Candidate | None, Candidate | None]:
        own, other = (find_candidate(project, name) if name else None for name in (self.candidate, self.against))
        return Choice(**self.model_dump(include={field.name for field in fields(Choice)})), own, other


class DesignTrial(DesignChoice):
    plan: Annotated[Number | None, Field(description="The locked plan to forecast. A comparison has its own.")] = None


class NewDesign(DesignChoice, Draw):
    seed: Seed | None = None


@operation(SUBMITTERS, status=202)
def store_pool_predictions(call: Call, form: PoolPredictions) -> JobReply:
    """Store a candidate's predictions for the tickets that need labels.

    The job's result has its `name`, and says how much of the `pool` is `covered`.
    """
    return job_reply(request_pool_predictions(call.user, call.project, form.predictions, form.name))


@operation(LEADS)
def forecast_design(call: Call, body: DesignTrial) -> dict[str, Any]:
    """See a design's strata, and the tickets that it needs beside a random sample.

    It changes nothing. `recommended` is `design`, `random` or null.
    """
    plan = None if body.plan is None else plan_numbered(call.project, body.plan).plan
    return preview_design(propose(call.project, *body.found_in(call.project)), plan)


@operation(LEADS)
def list_designs(call: Call, query: Paging) -> Page[dict[str, Any]]:
    """List the designs."""
    return page(listed_designs(call.project), query, described, "pk")


@operation(LEADS, status=201)
def start_design(call: Call, body: NewDesign) -> RoundReply:
    """Begin a design, and draw its first round.

    A comparison also locks the plan that it answers.
    """
    choice, own, other = body.found_in(call.project)
    draw = body.model_dump(include={"size", "overlap", "seed"})
    new = designs.start_designed_round(call.user, call.project, choice, candidate=own, incumbent=other, **draw)
    return round_reply(call, new.number)


@operation(LEADS)
def read_design(call: Call, number: int) -> dict[str, Any]:
    """Read how far each of a design's `strata` has come."""
    return described(find_design(call.project, number))


@operation(LEADS, status=201)
def draw_more(call: Call, number: int, body: Draw) -> RoundReply:
    """Draw another round under the same design."""
    return round_reply(call, designs.draw_more(call.user, call.project, number, body.size, body.overlap).number)


@operation(LEADS, status=202)
def judge_comparison(call: Call, number: int) -> JobReply:
    """Judge a comparison on its newest gold set."""
    return job_reply(designs.judge_comparison(call.user, find_design(call.project, number)))


@operation(LEADS, status=201)
def top_up(call: Call, number: int, body: Draw) -> RoundReply:
    """Draw more test tickets after an INCONCLUSIVE run."""
    return round_reply(
        call, start_top_up(call.user, run_numbered(call.project, number), body.size, body.overlap).number
    )


routes = [
    route(f"{PROJECT}/pool-predictions/", "api_pool_predictions", post=store_pool_predictions),
    route(f"{PROJECT}/designs/", "api_designs", get=list_designs, post=start_design),
    route(f"{PROJECT}/designs/preview/", "api_design_preview", post=forecast_design),
    route(f"{PROJECT}/designs/<id:number>/", "api_design", get=read_design),
    route(f"{PROJECT}/designs/<id:number>/rounds/", "api_draw_more", post=draw_more),
    route(f"{PROJECT}/designs/<id:number>/judge/", "api_judge_comparison", post=judge_comparison),
    route(f"{PROJECT}/runs/<id:number>/top-up/", "api_top_up", post=top_up),
]

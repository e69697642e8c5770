"""Challenging gold labels, and setting candidates side by side on each version."""

from typing import Annotated, Any, Literal

from pydantic import Field

from evaluation.actions import challenges
from evaluation.actions.rescoring import request_correction, request_rescoring
from evaluation.api.runs import run_numbered
from evaluation.queries.side_by_side import history_rows, runs_on, with_earlier
from labeling.api.gold_sets import GoldSetName
from labeling.api.rounds import Overlap
from labeling.queries.challenges import challenge_report, find_challenge
from labeling.queries.gold_sets import find_gold_set
from workspace.access import LEADS, READERS
from workspace.api.jobs import JobReply, job_reply
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.paging import Page, Paging, page
from workspace.api.parsing import Given, Number, Text


class NewChallenge(Given):
    tickets: Annotated[list[Text] | None, Field(description="Ids. By default all that the run got wrong.")] = None
    controls: Annotated[Number | None, Field(description="How many that it got right are mixed in.")] = None
    whole: Annotated[bool, Field(description="Mix in all others instead, so that corrections can give a PASS.")] = False
    overlap: Overlap = 2


class Correction(Given):
    name: Annotated[Text, Field(description="Of the new gold set.")]


class Rescoring(Given):
    gold_set: GoldSetName


class HistoryQuery(Rescoring, Paging):
    split: Literal["dev", "test"] = "test"
    question: Annotated[Text, Field(description="By default the card's first.")] = ""


@operation(READERS)
def list_history(call: Call, query: HistoryQuery) -> Page[dict[str, Any]]:
    """Set the candidates on a gold set side by side.

    `before` is a candidate's result on the version before, and `changed` says that its verdict was another.
    """
    gold = find_gold_set(call.project, query.gold_set)
    card, runs = gold.card.card, page(with_earlier(runs_on(gold, query.split)), query, lambda run: run)
    question = card.question(query.question or card.questions[0].key)
    return Page(results=history_rows(gold, runs["results"], question.key, call.role), next=runs["next"])


@operation(LEADS, status=201)
def start_challenge(call: Call, number: int, body: NewChallenge) -> dict[str, Any]:
    """Send gold labels that a run disagrees with to fresh, blind judges.

    The challenge is known by the number of its `round`.
    """
    run, review = run_numbered(call.project, number), challenges.Review(**body.model_dump())
    return challenge_report(challenges.start_challenge(call.user, run, review))


@operation(LEADS)
def read_challenge(call: Call, number: int) -> dict[str, Any]:
    """Read how a challenge stands.

    `overturned` is null until all of its tickets are settled.
    """
    return challenge_report(find_challenge(call.project, number))


@operation(LEADS, status=202)
def finish_challenge(call: Call, number: int, body: Correction) -> JobReply:
    """Freeze a challenge's corrected version, and rescore on it."""
    return job_reply(request_correction(call.user, find_challenge(call.project, number), body.name))


@operation(LEADS, status=202)
def rescore(call: Call, body: Rescoring) -> JobReply:
    """Judge earlier candidates on a newer gold set, using no attempt."""
    return job_reply(request_rescoring(call.user, find_gold_set(call.project, body.gold_set)))


routes = [
    route(f"{PROJECT}/history/", "api_history", get=list_history),
    route(f"{PROJECT}/history/rescore/", "api_rescore", post=rescore),
    route(f"{PROJECT}/runs/<id:number>/challenge/", "api_start_challenge", post=start_challenge),
    route(f"{PROJECT}/challenges/<id:number>/", "api_challenge", get=read_challenge),
    route(f"{PROJECT}/challenges/<id:number>/finish/", "api_finish_challenge", post=finish_challenge),
]

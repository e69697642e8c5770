"""The labeling loop. Every reply is made of `labeling.blind` values."""

from dataclasses import dataclass

from typing_extensions import TypedDict

from labeling import blind
from labeling.actions import judgments, leases
from labeling.queries.cards import current_card
from labeling.settling import Labels
from workspace.access import LABELERS
from workspace.api.operations import PROJECT, Call, operation, route

_JUDGMENTS_LISTED = 20


@dataclass(frozen=True)
class Acknowledgement:
    version: int


@dataclass(frozen=True)
class Judged(blind.Desk):
    """The labels that the judgment gave, and what is now in front of the labeler."""

    labels: Labels


class OwnWork(TypedDict):
    progress: blind.Progress
    judgments: list[blind.OwnJudgment]


@operation(LABELERS)
def take_assignments(call: Call) -> blind.Desk:
    """Take tickets to label."""
    return leases.take_assignments(call.user, call.project)


@operation(LABELERS)
def submit_judgment(call: Call, assignment: int, body: judgments.Submission) -> Judged:
    """Judge a ticket, and take the next.

    Sending the same judgment again stores nothing new. Sending another corrects it, until someone has seen the result.
    """
    labels, desk = judgments.submit_judgment(call.user, assignment, body)
    return Judged(**vars(desk), labels=labels)


@operation(LABELERS)
def skip_assignment(call: Call, assignment: int) -> blind.Desk:
    """Pass a ticket on, and take the next."""
    return judgments.skip_assignment(call.user, assignment)


@operation(LABELERS)
def read_own_work(call: Call) -> OwnWork:
    """Read the caller's progress and latest judgments."""
    recent = blind.own_judgments(call.project, call.user, current_card(call.project).card, _JUDGMENTS_LISTED)
    return {"progress": blind.own_progress(call.project, call.user), "judgments": recent}


@operation(LABELERS)
def acknowledge_card(call: Call, body: Acknowledgement) -> blind.Desk:
    """Acknowledge a new version of the card, and take tickets."""
    leases.acknowledge_card(call.user, call.project, body.version)
    return leases.take_assignments(call.user, call.project)


routes = [
    route(f"{PROJECT}/assignments/", "api_assignments", post=take_assignments),
    route("assignments/<id:assignment>/judgment/", "api_judgment", post=submit_judgment),
    route("assignments/<id:assignment>/skip/", "api_skip", post=skip_assignment),
    route(f"{PROJECT}/judgments/", "api_own_work", get=read_own_work),
    route(f"{PROJECT}/card/acknowledgement/", "api_acknowledgement", post=acknowledge_card),
]

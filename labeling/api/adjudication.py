"""The adjudication loop."""

from dataclasses import dataclass

from typing_extensions import TypedDict

from labeling.actions import adjudication
from labeling.actions.adjudication import Docket, Ruling, Selection
from labeling.settling import Labels
from workspace.access import LEADS
from workspace.api.operations import PROJECT, Call, operation, route


@dataclass(frozen=True)
class Seen:
    version: int


class Decided(TypedDict):
    labels: Labels


@operation(LEADS)
def open_disputes(call: Call, body: Selection) -> Docket:
    """Take the next few disputes.

    This is a POST because it is recorded: whoever has seen a case is never offered its ticket to label.
    """
    return adjudication.open_docket(call.user, call.project, body)


@operation(LEADS)
def decide(call: Call, ticket: int, body: Ruling) -> Decided:
    """Settle a disputed ticket.

    `version` is the case's. `cause` is `slip`, `gap`, `ambiguous`, or `confirmed` where nobody chose another label.
    """
    return {"labels": adjudication.decide(call.user, call.project, ticket, body)}


@operation(LEADS)
def ask_for_another_judgment(call: Call, ticket: int, body: Seen) -> dict[str, str]:
    """Ask for one more blind judgment."""
    adjudication.ask_for_another_judgment(call.user, call.project, ticket, body.version)
    return {}


routes = [
    route(f"{PROJECT}/disputes/", "api_disputes", post=open_disputes),
    route(f"{PROJECT}/disputes/<id:ticket>/decision/", "api_decision", post=decide),
    route(f"{PROJECT}/disputes/<id:ticket>/another-judgment/", "api_another", post=ask_for_another_judgment),
]

"""Reading and publishing the card."""

from typing import Annotated

from pydantic import Field, Json
from typing_extensions import TypedDict

from labeling.actions import cards
from labeling.card import Card
from labeling.card_changes import Change
from labeling.card_history import Merges
from labeling.queries.cards import changes_since, current_card
from workspace.access import EVERYONE, LEADS
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.parsing import Given
from workspace.models.lookups import one


class Publishing(Given):
    merges: Annotated[
        Json[Merges] | None,
        Field(description='Which label takes over from each that is removed, as JSON: `{"QUESTION": {"OLD": "NEW"}}`.'),
    ] = None


class CardReply(TypedDict):
    version: int
    card: Card


class CardChanges(TypedDict):
    version: int
    changes: list[Change]


@operation(EVERYONE)
def read_card(call: Call) -> CardReply:
    """Read the current card."""
    version = current_card(call.project)
    return {"version": version.number, "card": version.card}


@operation(LEADS, status=201)
def publish_card(call: Call, query: Publishing, body: Card) -> CardReply:
    """Publish the next version of the card."""
    return {"version": cards.publish_card(call.user, call.project, body, query.merges).number, "card": body}


@operation(EVERYONE)
def read_card_version(call: Call, number: int) -> CardReply:
    """Read one version of the card."""
    return {"version": number, "card": one(call.project.cards.all(), number=number).card}


@operation(EVERYONE)
def read_card_changes(call: Call, since: int) -> CardChanges:
    """Read what has changed after a version."""
    number = current_card(call.project).number
    return {"version": number, "changes": changes_since(call.project, since, number)}


routes = [
    route(f"{PROJECT}/card/", "api_card", get=read_card, post=publish_card),
    route(f"{PROJECT}/card/<id:number>/", "api_card_version", get=read_card_version),
    route(f"{PROJECT}/card/changes-since/<id:since>/", "api_card_changes", get=read_card_changes),
]

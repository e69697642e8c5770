"""Freezing and reading gold sets."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field
from typing_extensions import TypedDict

from labeling.actions.freezing import request_freeze
from labeling.goldset.composition import SPLIT_METHODS, FreezeOptions
from labeling.models import GoldSet
from labeling.queries.gold_sets import disclosed_facts, find_gold_set
from workspace.access import LEADS, SUBMITTERS
from workspace.api.jobs import JobReply, job_reply
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.paging import Page, Paging, page
from workspace.api.parsing import Given, Number, Text, one_of

GoldSetName = Annotated[Text, Field(description="A gold set's name.", examples=["v1"])]


class NewGoldSet(Given):
    name: Text
    dev_share: Annotated[float, Field(ge=0, lt=1)] = FreezeOptions.dev_share
    split_by: Annotated[Text, one_of(SPLIT_METHODS)] = FreezeOptions.split_by
    group_column: Annotated[Text, Field(description="For a split by group.")] = ""
    agreed_only: Annotated[bool, Field(description="Leave open disputes out. Nothing can then pass.")] = False
    keep_duplicates: Annotated[bool, Field(description="Repeated texts are real traffic: keep each.")] = False
    fresh_test: Annotated[bool, Field(description="Leave out test tickets that were exported or scored.")] = False
    design: Annotated[
        Number | None, Field(description="Whose sample is the test; 0 for none. By default that of the latest round.")
    ] = None


class GoldSetSummary(TypedDict):
    """`test` and `dev` count tickets."""

    name: str
    version: int
    card_version: int
    digest: str
    test: int
    dev: int
    frozen_at: datetime | None


class GoldSetReply(GoldSetSummary):
    """`facts` are its counts, as its page has them. Only leads get them."""

    facts: dict[str, Any] | None


def _summary(gold: GoldSet) -> GoldSetSummary:
    return {
        "name": gold.name,
        "version": gold.number,
        "card_version": gold.card.number,
        "digest": gold.digest,
        "test": gold.facts["test"],
        "dev": gold.facts["dev"],
        "frozen_at": gold.frozen_at,
    }


@operation(SUBMITTERS)
def list_gold_sets(call: Call, query: Paging) -> Page[GoldSetSummary]:
    """List the gold sets."""
    return page(call.project.gold_sets.select_related("card"), query, _summary)


@operation(LEADS, status=202)
def freeze(call: Call, body: NewGoldSet) -> JobReply:
    """Freeze the settled tickets as a gold set.

    The job's result has `name`, `digest`, `test` and `dev`.
    """
    options = FreezeOptions(**body.model_dump(exclude={"name"}))
    return job_reply(request_freeze(call.user, call.project, body.name, options))


@operation(SUBMITTERS)
def read_gold_set(call: Call, name: str) -> GoldSetReply:
    """Read a gold set's account of itself."""
    gold = find_gold_set(call.project, name)
    return {**_summary(gold), "facts": disclosed_facts(gold, call.role)}


routes = [
    route(f"{PROJECT}/gold-sets/", "api_gold_sets", get=list_gold_sets, post=freeze),
    route(f"{PROJECT}/gold-sets/<path:name>/", "api_gold_set", get=read_gold_set),
]

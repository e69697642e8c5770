"""How well people agree with each other, and with rules or a model."""

from typing import Annotated, Any, Literal, cast

from pydantic import Field
from typing_extensions import TypedDict

from labeling.actions.silver import open_silver_report
from labeling.queries.agreement import agreement_report
from labeling.queries.scope import Scope
from labeling.queries.silver import Silver
from labeling.stats.estimate import Estimate
from workspace.access import LEADS
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.parsing import Given, Number, Pairs, Text
from workspace.errors import Invalid


class AgreementQuery(Given):
    card_version: Annotated[
        Number | None, Field(description="0 pools all. By default the newest under which two people judged a ticket.")
    ] = None
    round: Annotated[Number | None, Field(description="0 is the imported judgments.")] = None


class SilverQuery(Given):
    column: Annotated[Text, Field(description="A hidden column that holds labels.")] = ""
    source: Annotated[Literal["rule", "model"] | None, Field(description="Or the final labels from this.")] = None
    question: Annotated[Text, Field(description="By default the card's first.")] = ""
    mapping: Annotated[Pairs, Field(description='From the column to labels: `{"VALUE": "LABEL"}`.')] = None


class Confusion(TypedDict):
    labels: list[str]
    tickets: int


class QuestionAgreement(TypedDict):
    """`tickets` were judged at least twice, and are `agreed` or `disputed`; `single` ones only once."""

    alpha: Estimate
    raw: Estimate
    fleiss_kappa: Estimate
    gwet_ac1: Estimate
    scale: str
    tickets: int
    agreed: int
    disputed: int
    single: int
    reading: str
    confusions: list[Confusion]


class Agreement(TypedDict):
    card_version: int
    card_versions: list[int]
    questions: dict[str, QuestionAgreement]


@operation(LEADS)
def read_agreement(call: Call, query: AgreementQuery) -> Agreement:
    """Measure agreement on each question."""
    return cast(Agreement, agreement_report(call.project, Scope(query.card_version, query.round)))


@operation(LEADS)
def measure_silver(call: Call, query: SilverQuery) -> dict[str, Any]:
    """Measure how much of what rules or a model labeled holds up against blind labels.

    `held` is the share in all, and `labels` has it by label. The caller is never offered these tickets to label.
    """
    if bool(query.column) == bool(query.source):
        raise Invalid("Give either “column” or “source”.")
    silver = Silver(query.column, query.source or "", query.mapping or {})
    return open_silver_report(call.user, call.project, silver, query.question)


routes = [
    route(f"{PROJECT}/agreement/", "api_agreement", get=read_agreement),
    route(f"{PROJECT}/silver/", "api_silver", get=measure_silver),
]

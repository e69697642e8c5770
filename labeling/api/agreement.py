"""How well people agree."""

from typing import Annotated, cast

from pydantic import Field
from typing_extensions import TypedDict

from labeling.queries.agreement import agreement_report
from labeling.queries.scope import Scope
from labeling.stats.estimate import Estimate
from workspace.access import LEADS
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.parsing import Given, Number


class AgreementQuery(Given):
    card_version: Annotated[
        Number | None, Field(description="0 pools all. By default the newest under which two people judged a ticket.")
    ] = None
    round: Annotated[Number | None, Field(description="0 is the imported judgments.")] = None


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


routes = [route(f"{PROJECT}/agreement/", "api_agreement", get=read_agreement)]

"""The parts of a plan that are about the evidence around a run: drift, the order of tickets, and groups."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from evaluation.plan_fields import Amount, Share
from labeling.card import spelling
from workspace.documents import Part

DRIFT_TITLES = {"psi": "PSI", "label_mix": "shift in the label mix", "abstention": "rise in abstention"}

Count = Annotated[int, Field(ge=1, le=10**9)]


class DriftLimits(Part):
    psi: Amount = 0.2
    label_mix: Share = 0.15
    abstention: Share = 0.1


class Order(Part):
    group: str
    time: str = ""  # a slice column; the ticket's date when empty


class Groups(Part):
    """What a group needs before its own calibration is worth fitting."""

    column: str
    labels: Count = 200
    days: Count = 3
    distinct_labels: Count = 3


def _switched(written: Any) -> Any:
    """“drift: yes” asks for the usual limits."""
    answers: dict[str, Any] = {"true": {}, "yes": {}, "on": {}, "false": None, "no": None, "off": None}
    return answers.get(spelling(str(written)), written) if isinstance(written, str | bool) else written


class Checks(Part):
    check_leakage: bool = False
    drift: Annotated[DriftLimits | None, BeforeValidator(_switched)] = None
    stability: Order | None = None
    groups: Groups | None = None


def check_weakenings(earlier: Checks, later: Checks) -> Iterator[str]:
    if earlier.check_leakage and not later.check_leakage:
        yield "The check for leakage was dropped."
    if earlier.drift and not later.drift:
        yield "The check for drift was dropped."
    elif earlier.drift and later.drift:
        for name, title in DRIFT_TITLES.items():
            if (now := getattr(later.drift, name)) > (before := getattr(earlier.drift, name)):
                yield f"The limit on the {title} went up from {before:g} to {now:g}."
    if earlier.stability and later.stability and earlier.stability != later.stability:
        yield "The columns that put tickets in order were changed."

"""What a test that a design drew can and cannot answer."""

from collections.abc import Iterator, Mapping
from typing import Any

from evaluation.plan import Plan
from evaluation.scoring.measurement import Quantity
from evaluation.scoring.weighting import COMPARISON
from labeling.card import Card
from workspace.errors import Invalid, Problem

_ONLY = "A comparison set holds only tickets on which two candidates differ, and answers that comparison only."


def check_plan(design: Mapping[str, Any], plan: Plan, card: Card) -> None:
    if design["kind"] != COMPARISON:
        if "order" in plan.needs:
            raise Invalid("The plan judges stability, which needs whole groups. A design draws single tickets.")
    elif problems := list(map(Problem, _beyond_the_comparison(design["basis"], plan, card))):
        raise Invalid(_ONLY, problems)


def _beyond_the_comparison(basis: Mapping[str, Any], plan: Plan, card: Card) -> Iterator[str]:
    question = card.question(basis["question"])
    for position, criterion in enumerate(plan.criteria, 1):
        if criterion.quantity(card) != Quantity("accuracy", question.key, change=True):
            yield f"Criterion {position} is not the plain change in accuracy of “{question.key}” on all tickets."
    if (plan.for_question(question).threshold or None) != basis["threshold"]:
        drawn = f"a threshold of {basis['threshold']:g}" if basis["threshold"] else "no threshold"
        yield f"The tickets were drawn with {drawn}. Under the plan's, the two differ on others."
    if plan.deadline_ms:
        yield "Under the plan's deadline, the two differ on other tickets."
    if plan.drift:
        yield "The plan limits drift, and these tickets are not like the traffic."


def check_candidates(design: Mapping[str, Any], candidate: str, incumbent: str | None) -> None:
    """By the digests of their predictions, which cover the tickets that were not labeled too."""
    if design["kind"] == COMPARISON:
        given = {"candidate": candidate, "incumbent": incumbent}
        if others := [who for who, digest in given.items() if digest != design["basis"][who]]:
            problems = [Problem(f"The {who}'s predictions are not those that it was drawn for.") for who in others]
            raise Invalid(f"{_ONLY} Give the two whole files that design {design['number']} was given.", problems)

"""The changes to a plan that make passing easier, which is hindsight once a test result has been seen."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from evaluation.plan import Plan
from evaluation.plan_checks import check_weakenings
from evaluation.provenance import requirement_weakenings
from evaluation.scoring.measurement import Quantity
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.wording import change_of, target, title
from labeling.card import Card


class _Band(NamedTuple):
    at_least: float | None = None
    at_most: float | None = None


def weakenings(earlier: Plan, later: Plan, card: Card, earlier_card: Card | None = None) -> list[str]:
    """One sentence for each. Plans are compared by what they demand, however that is written.

    What a plan demands depends on the card too: “each” label, or the only question.
    """
    criteria = _weaker_criteria(earlier, earlier_card or card, _demands(later, card))
    found = [*criteria, *_changed_costs(earlier, later, card), *check_weakenings(earlier, later)]
    found += requirement_weakenings(earlier, later)
    if later.attempts < earlier.attempts:
        found.append(
            f"The planned attempts went down from {earlier.attempts} to {later.attempts}, which narrows the intervals."
        )
    if earlier.deadline_ms and (later.deadline_ms or math.inf) > earlier.deadline_ms:
        change = f"extended to {later.deadline_ms:,g} ms" if later.deadline_ms else "removed"
        found.append(f"The deadline of {earlier.deadline_ms:,g} ms was {change}.")
    turned_to_wilson = later.proportions == "wilson" != earlier.proportions
    if turned_to_wilson and any(METRICS[criterion.metric].proportion for criterion in earlier.criteria):
        found.append("The plan changed to Wilson's intervals, which are easier to pass.")
    return found


def new_baselines(earlier: Iterable[Plan], later: Plan) -> list[str]:
    """The names of those that no earlier plan had. They make no plan easier, but each is another look at the test."""
    known = {rung.definition for plan in earlier for rung in plan.ladder}
    return [rung.name for rung in later.ladder if known and rung.definition not in known]


def _weaker_criteria(earlier: Plan, card: Card, demanded: dict[Quantity, _Band]) -> Iterator[str]:
    for quantity, before in _demands(earlier, card).items():
        change = change_of(vars(quantity))
        name, was = title(quantity, card), target(*before, quantity.metric, **change)
        if quantity not in demanded:
            yield f"The criterion “{name}” ({was}) was dropped."
        elif _strictest(before, now := demanded[quantity]) != now:
            yield f"The criterion “{name}” was weakened from {was} to {target(*now, quantity.metric, **change)}."


def _demands(plan: Plan, card: Card) -> dict[Quantity, _Band]:
    bands: dict[Quantity, _Band] = {}
    for criterion in plan.expanded_criteria(card):
        quantity = criterion.quantity(card)
        band = _Band(criterion.at_least, criterion.at_most)
        bands[quantity] = _strictest(bands.get(quantity, band), band)
    return bands


def _strictest(*bands: _Band) -> _Band:
    floors = [band.at_least for band in bands if band.at_least is not None]
    ceilings = [band.at_most for band in bands if band.at_most is not None]
    return _Band(max(floors, default=None), min(ceilings, default=None))


def _changed_costs(earlier: Plan, later: Plan, card: Card) -> Iterator[str]:
    for question in card.questions:
        before, now = earlier.for_question(question).costs, later.for_question(question).costs
        which = f"The costs of “{question.key}”" if len(card.questions) > 1 else "The costs"
        if before and not now:
            yield f"{which} were removed."
        elif before and now and not np.array_equal(before.prices(card, question), now.prices(card, question)):
            yield f"{which} were changed."

"""Which criteria can be forecast, and whether a design or a random sample is the better buy."""

from collections.abc import Sequence
from dataclasses import dataclass

from evaluation.designs.needs import Asked, Needs
from evaluation.plan import Plan
from evaluation.scoring import slices
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.scorer import Scorer
from labeling.card import Card
from workspace.text import counted

DESIGN, RANDOM = "design", "random"


@dataclass(frozen=True)
class Advice:
    advice: str
    because: str
    recommended: str | None = None
    designed: int | None = None  # tickets
    random: int | None = None


def forecastable(plan: Plan, card: Card, seen: Scorer) -> list[Asked]:
    """Those that have an interval, and for which the scored tickets hold what they are measured on."""
    found = []
    for criterion in plan.expanded_criteria(card):
        quantity, metric = criterion.quantity(card), METRICS[criterion.metric]
        column = slices.parts(quantity.slice)[0]
        sliced = not column or column in next(iter(seen.columns.values()))
        compared = not quantity.change or seen.of_incumbent
        if metric.unit != "count" and metric.needs in (None, "costs", "confidence") and sliced and compared:
            found.append((criterion, quantity))
    return found


def most_demanding(lines: Sequence[Needs], sampler: int) -> int | None:
    tickets = [each.tickets[sampler] for each in lines]
    return None if None in tickets else max(filter(None, tickets))


def advise(lines: Sequence[Needs]) -> Advice:
    """`lines` give the design's tickets, then a random sample's."""
    designed, random = most_demanding(lines, 0), most_demanding(lines, 1)
    if designed and (not random or designed < random):
        other = f"needs about {random:,}, which is {random / designed:.1f} times as many" if random else _TOO_MANY
        return Advice(
            f"This design needs about {counted(designed, 'ticket')}",
            f"A random sample {other}.",
            DESIGN,
            designed,
            random,
        )
    if random:
        other = f"needs about {designed:,}" if designed else _TOO_MANY
        advice = f"A random sample is better: about {counted(random, 'test ticket')}"
        return Advice(advice, f"This design {other}.", RANDOM, designed, random)
    because = "Going by dev, the plan asks more than the candidate can show on this pool, however it is sampled."
    return Advice("No sample is likely to bring a PASS", because)


_TOO_MANY = "needs more than the pool holds"

"""From what is assumed about a criterion to the tickets that it needs, and from tickets to hours."""

import math
from dataclasses import dataclass

from evaluation.planning.binomial import MOST_TICKETS, POWER, RateTest
from evaluation.planning.outlook import Outlook
from evaluation.planning.scaling import scaled_need
from evaluation.planning.simulation import simulated_need
from evaluation.planning.traffic import SIMULATED
from evaluation.scoring.measurement import Proportions

WRONG_SIDE = "The figure is not inside the target, so more tickets would lead toward FAIL, not PASS."
TOO_CLOSE = f"Even {MOST_TICKETS:,} tickets would probably not settle it."
NONE_COUNTS = "No ticket counts toward it, so nothing says how many it would take."
NO_RUN = "Only a test run that can measure it shows how many tickets it takes."


@dataclass(frozen=True)
class Need:
    """Further test tickets, or else the obstacle that they cannot overcome."""

    tickets: int = 0
    counting: int = 0  # those of them that count toward the criterion
    obstacle: str = ""


@dataclass(frozen=True)
class Effort:
    test: int
    tickets: int
    hours: float


def need(outlook: Outlook, tail: float, proportions: Proportions) -> Need:
    if not outlook.has_method:
        return _from_interval(outlook, tail)
    if not outlook.share:
        return Need(obstacle=NONE_COUNTS)
    criterion, quantity, value = outlook.criterion, outlook.quantity, outlook.value
    hits, trials = outlook.count(outlook.kept)
    if value is None:
        return Need() if trials else Need(_to_meet_one(outlook.share), 1)
    floor, ceiling = outlook.target
    if (floor and value <= floor) or (ceiling is not None and value >= ceiling and ceiling != _top(outlook)):
        return Need(obstacle=WRONG_SIDE)

    if quantity.metric in SIMULATED:
        traffic = outlook.traffic.tuned_to(value, quantity, outlook.kept)
        counting = simulated_need(criterion, quantity, outlook.kept, traffic, tail)
    elif quantity.metric == "f1":
        least, most = (None if end is None else _share_of_hits(end) for end in (floor, ceiling))
        counting = RateTest(least, most, tail, False, hits, trials).trials_needed(_share_of_hits(value))
    else:
        wilson = proportions == "wilson" and outlook.unit != "ms"
        counting = RateTest(floor, ceiling, tail, wilson, hits, trials).trials_needed(value)
    if counting is None or counting > MOST_TICKETS * outlook.share:
        return Need(obstacle=TOO_CLOSE)
    return Need(_whole(counting / outlook.share), counting)


def _from_interval(outlook: Outlook, tail: float) -> Need:
    if outlook.seen is None:
        return Need(obstacle=NO_RUN)
    if (tickets := scaled_need(outlook.criterion, outlook.seen, tail)) is None:
        return Need(obstacle=WRONG_SIDE)
    return Need(obstacle=TOO_CLOSE) if tickets > MOST_TICKETS else Need(tickets, tickets)


def effort(test: int, dev_share: float, overlap: int, seconds: float) -> Effort:
    tickets = _whole(test / (1 - dev_share))
    return Effort(test, tickets, tickets * overlap * seconds / 3600)


def _top(outlook: Outlook) -> float:
    return math.inf if outlook.unit == "cost" else 1


def _to_meet_one(share: float) -> int:
    """A blocker is judged as soon as one ticket counts toward it."""
    return 1 if share == 1 else math.ceil(math.log(1 - POWER) / math.log(1 - share))


def _share_of_hits(f1: float) -> float:
    """Among the tickets that have or were given the label, which is the proportion that F1's interval rests on."""
    return f1 / (2 - f1)


def _whole(tickets: float) -> int:
    """Rounded up, but not for the last bit of a division."""
    return math.ceil(round(tickets, 6))

"""What is assumed about one criterion, and what scored tickets suggest."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from evaluation.criteria import Criterion
from evaluation.planning.scaling import Seen
from evaluation.planning.traffic import SIMULATED, Traffic, values
from evaluation.scoring.measurement import Method, Quantity
from evaluation.scoring.metric_kinds import OF_MORE_THAN_ANSWERS
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.outcomes import Outcomes

_WIDEST_MARGIN = 0.05


@dataclass(frozen=True)
class Outlook:
    """For a latency, `value` is the share of calls that keep to the limit. A blocker has none."""

    criterion: Criterion
    quantity: Quantity
    kept: Outcomes  # the tickets of its slice that are in the test already
    traffic: Traffic
    share: float  # of all tickets, those that count toward it
    value: float | None = None
    seen: Seen | None = None  # all that there is to go by, where it has no method of its own

    @property
    def unit(self) -> str:
        return METRICS[self.quantity.metric].unit

    @property
    def has_method(self) -> bool:
        return not self.quantity.change and METRICS[self.quantity.metric].needs not in OF_MORE_THAN_ANSWERS

    @property
    def target(self) -> tuple[float | None, float | None]:
        """The floor and the ceiling of `value`."""
        if self.unit != "ms":
            return self.criterion.at_least, self.criterion.at_most
        percent = int(self.quantity.metric.removeprefix("latency_p"))
        return (100 - percent if self.criterion.at_most is None else percent) / 100, None

    def count(self, tickets: Outcomes) -> tuple[int, int]:
        """The hits among these tickets, and how many of them count."""
        if self.quantity.metric in SIMULATED or not tickets.total:
            return 0, tickets.total
        if self.unit == "ms":
            assert tickets.latency_ms is not None
            least, most = self.criterion.at_least or 0, self.criterion.at_most
            inside = tickets.latency_ms >= least if most is None else tickets.latency_ms <= most
            if most is not None and tickets.failed is not None:
                inside &= ~tickets.failed
            return int(inside.sum()), tickets.total
        method = Method(0.5, "wilson", np.random.default_rng(0))  # Only the counts are read.
        measured = METRICS[self.quantity.metric].measure(tickets, self.quantity, method)
        if self.quantity.metric == "f1":
            return int(tickets.hits[tickets.classes[self.quantity.label]]), measured.denominator
        return measured.numerator or 0, measured.denominator

    def hopeful(self) -> Self:
        """With nothing to go by: inside the target by two thirds of the room, and for a rate by at most 5 points."""
        floor, ceiling = self.target
        if self.unit == "count" or not self.has_method:
            return self
        if floor is not None and ceiling is not None:
            return replace(self, value=(floor + ceiling) / 2)
        if self.unit == "cost":
            return replace(self, value=2 * (floor or 0) if ceiling is None else ceiling / 2)
        room = 1 - (floor or 0) if ceiling is None else ceiling
        margin = min(2 * room / 3, _WIDEST_MARGIN)
        return replace(self, value=(floor or 0) + margin if ceiling is None else ceiling - margin)

    def like(self, seen: Outcomes, among: int) -> Self | None:
        """As in `seen`, the slice's part of `among` scored tickets. None if none of them counts."""
        hits, trials = self.count(seen) if self.has_method else (0, 0)
        if not trials:
            return None
        observed = replace(self, share=trials / among, traffic=Traffic.like(seen))
        if self.unit == "count":
            return observed
        if self.quantity.metric in SIMULATED:
            cells = seen.cells
            value = values(self.quantity, seen, cells.truth, cells.answer, cells.count[None].astype(np.float64))[0]
            return replace(observed, value=float(value))
        rate = hits / trials
        if hits in (0, trials):
            # A flawless sample does not make a flawless candidate, and planning for one would allow no slip.
            hoped = self.hopeful().value or 0
            rate = max(hoped, (hits + 0.5) / (trials + 1)) if hits else min(hoped, 0.5 / (trials + 1))
            floor, ceiling = self.target
            if (ceiling if hits else floor) is not None:
                rate = hits / trials
        return replace(observed, value=2 * rate / (1 + rate) if self.quantity.metric == "f1" else rate)


def one_sided(criterion: Criterion) -> list[Criterion]:
    """A latency band is two shares of calls, one for each limit, so it is planned as two criteria."""
    if METRICS[criterion.metric].unit != "ms" or criterion.at_least is None or criterion.at_most is None:
        return [criterion]
    return [criterion.model_copy(update={end: None}) for end in ("at_most", "at_least")]

"""From intervals to verdicts, and the sentence that explains a run's verdict."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from evaluation.criteria import Criterion
from evaluation.scoring.measurement import Measurement, Quantity
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.wording import amount, as_clause, target


class Verdict(StrEnum):
    PASS = "PASS"
    FAIL = "FAIL"
    INCONCLUSIVE = "INCONCLUSIVE"


def judge(criterion: Criterion, measured: Measurement) -> Verdict:
    """PASS when the whole interval meets the criterion, and FAIL when none of it does."""
    if measured.value is None:
        return Verdict.INCONCLUSIVE
    if METRICS[criterion.metric].unit == "count":
        low = high = measured.value
    else:
        low, high = _or(measured.low, -math.inf), _or(measured.high, math.inf)
    floor, ceiling = _or(criterion.at_least, -math.inf), _or(criterion.at_most, math.inf)
    if high < floor or low > ceiling:
        return Verdict.FAIL
    return Verdict.PASS if floor <= low and high <= ceiling else Verdict.INCONCLUSIVE


def _or(end: float | None, open_end: float) -> float:
    return open_end if end is None else end


@dataclass(frozen=True)
class Finding:
    """One criterion, measured."""

    criterion: Criterion
    quantity: Quantity
    title: str
    measured: Measurement

    @property
    def verdict(self) -> Verdict:
        return judge(self.criterion, self.measured)

    def as_json(self) -> dict[str, Any]:
        return {
            "metric": self.quantity.metric,
            "title": self.title,
            "question": self.quantity.question,
            "label": self.quantity.label or None,
            "slice": self.quantity.slice,
            "unit": METRICS[self.quantity.metric].unit,
            "at_least": self.criterion.at_least,
            "at_most": self.criterion.at_most,
            **asdict(self.measured),
            "verdict": self.verdict.value,
        }

    def as_clause(self) -> str:
        """Why this criterion did not pass."""
        metric, measured, name = self.quantity.metric, self.measured, as_clause(self.title)
        why = as_clause(measured.reason or "")
        if measured.value is None:
            return f"{name} cannot be measured, because {why}"
        wanted = target(self.criterion.at_least, self.criterion.at_most, metric)
        stated = f"{name} is {amount(measured.value, metric)} and must be {wanted}"
        if self.verdict is Verdict.FAIL:
            return stated
        if measured.low is None or measured.high is None:
            return f"{stated}, but {why}"
        span = f"{amount(measured.low, metric)} to {amount(measured.high, metric)}"
        return f"{stated}, but the true figure could be anywhere from {span}"


def conclude(findings: Sequence[Finding], caveats: Sequence[str], tickets: str) -> tuple[Verdict, str]:
    """A run's verdict and its reason. `tickets` is a phrase such as “800 test tickets”."""
    for verdict, opening in (
        (Verdict.FAIL, f"On {tickets} the candidate misses"),
        (Verdict.INCONCLUSIVE, f"The evidence of {tickets} does not settle"),
    ):
        if found := [finding for finding in findings if finding.verdict is verdict]:
            which = "the criterion" if len(findings) == 1 else f"{len(found)} of the {len(findings)} criteria"
            return verdict, f"{opening} {which}: {'for one, ' * (len(found) > 1)}{found[0].as_clause()}."
    met = f"On {tickets} the candidate meets every criterion"
    if caveats:
        return Verdict.INCONCLUSIVE, f"{met}, but that is not enough: {'; '.join(map(as_clause, caveats))}."
    return Verdict.PASS, f"{met}."

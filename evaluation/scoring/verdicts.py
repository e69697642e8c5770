"""From intervals to verdicts, and the sentence that explains a run's verdict."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from evaluation.criteria import Criterion
from evaluation.scoring.measurement import Measurement, Quantity
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.wording import as_clause, written_ends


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
            "change": self.quantity.change,
            "relative": self.quantity.relative,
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
        required = f"the plan requires {self.criterion.target}"
        written = written_ends(self.as_json(), metric)
        stated = f"{name} is {written['value']}"
        if self.verdict is Verdict.FAIL:
            return f"{stated}, and {required}"
        if measured.low is None or measured.high is None:
            return f"{stated} and {required}, but {why}"
        span = f"{written['low']} to {written['high']}"
        return f"{stated}, but the true figure could be anywhere from {span}, and {required}"


def conclude(findings: Sequence[Finding], caveats: Sequence[str], tickets: str, who: str) -> tuple[Verdict, str]:
    """A run's verdict and its reason. `tickets` is a phrase such as “800 test tickets”.

    Up to its first colon the reason is a sentence by itself, and holds no figure of any criterion.
    """
    for verdict, opening in (
        (Verdict.FAIL, "{who} fails {which} on {tickets}"),
        (Verdict.INCONCLUSIVE, "On {tickets}, {which} cannot be settled"),
    ):
        if found := [finding for finding in findings if finding.verdict is verdict]:
            # A blocker is a mistake that must not happen, so it is the one to name.
            named = next((each for each in found if METRICS[each.quantity.metric].unit == "count"), found[0])
            headline = opening.format(who=who, which=_some_of(len(found), len(findings)), tickets=tickets)
            return verdict, f"{headline}: {'for example, ' * (len(found) > 1)}{named.as_clause()}."
    met = f"{who} meets {_some_of(len(findings), len(findings))} on {tickets}"
    if caveats:
        return Verdict.INCONCLUSIVE, f"{met}, but that cannot count as a PASS: {'; '.join(map(as_clause, caveats))}."
    return Verdict.PASS, f"{met}."


def _some_of(some: int, criteria: int) -> str:
    if some < criteria:
        return f"{some} of the {criteria} criteria"
    return {1: "the criterion", 2: "both criteria"}.get(criteria, f"all {criteria} criteria")

"""What scoring is given: one split of a gold set, and a candidate's answers in the same ticket order."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

# A label's code is its position on the card. Out of scope and abstaining share the one that is left,
# because abstaining is how a candidate predicts out of scope.
NO_LABEL = -1


@dataclass(frozen=True)
class Split:
    labels: dict[str, NDArray[np.int64]]  # by question
    columns: dict[str, list[str]]  # each ticket's value, by slice column
    sources: list[str]  # agreed, adjudicated, human, rule or model
    several_issues: dict[str, NDArray[np.bool_]]  # by question
    times: NDArray[np.float64] | None = None  # in seconds, where the plan puts tickets in order


@dataclass(frozen=True)
class Answers:
    labels: dict[str, NDArray[np.int64]]  # by question
    confidence: dict[str, NDArray[np.float64]]  # for the questions that have it; NaN where a cell was empty
    latency_ms: NDArray[np.float64] | None = None  # NaN where a cell was empty
    # For the questions that have them: tickets x labels in the card's order, then out of scope. A line of NaN has none.
    probabilities: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    # Only from an endpoint. Where either is true the label is NO_LABEL, though the candidate did not abstain.
    failed: NDArray[np.bool_] | None = None  # the call failed or ran out of time
    violations: dict[str, NDArray[np.bool_]] = field(default_factory=dict)  # by question: outside the label set


@dataclass(frozen=True)
class Incumbent:
    """What a change is measured from."""

    delivered: dict[str, NDArray[np.int64]]  # by question, in the codes of `Outcomes`
    answers: Answers | None = None  # as it wrote them, for its confidence

"""What scoring is given: one split of a gold set, and a candidate's answers in the same ticket order."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evaluation.scoring.weighting import Weighting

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
    weighting: Weighting | None = None  # where a design drew the tickets

    def at(self, places: NDArray[np.int64], weighting: Weighting | None = None) -> Self:
        """Another sample, made of these tickets."""
        picked = places.tolist()
        return type(self)(
            {key: codes[places] for key, codes in self.labels.items()},
            {name: [cells[place] for place in picked] for name, cells in self.columns.items()},
            [self.sources[place] for place in picked],
            {key: several[places] for key, several in self.several_issues.items()},
            weighting=weighting,
        )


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

    def at(self, places: NDArray[np.int64]) -> Self:
        def pick(part: Any) -> Any:
            if isinstance(part, dict):
                return {key: each[places] for key, each in part.items()}
            return None if part is None else part[places]

        return type(self)(*map(pick, vars(self).values()))


@dataclass(frozen=True)
class Incumbent:
    """What a change is measured from."""

    delivered: dict[str, NDArray[np.int64]]  # by question, in the codes of `Outcomes`
    answers: Answers | None = None  # as it wrote them, for its confidence

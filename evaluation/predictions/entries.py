"""What a candidate predicts for one question, before it is known which tickets count."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# In `numbers`, NaN is an empty cell and this is a cell that could not be read.
UNREADABLE = -1.0

CONFIDENCE = "confidence"
LATENCY = "latency_ms"
PROBABILITY = "p_"
# 1 or 0. No column of a file is read into these.
FAILED = "failed"
VIOLATION = "violation"


@dataclass(frozen=True)
class Entries:
    """One entry for each row that answers the question, sorted by id."""

    rows: NDArray[np.int64]
    keys: list[str]
    labels: list[str] | None  # as written; None when only probabilities were given
    numbers: dict[str, NDArray[np.float64]]  # by the names above, as far as given
    faults: list[tuple[int, str]]  # by row; they refuse a run only if the row's ticket is in it

"""The result of every statistic."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """A value with its interval. Where a number is undefined it is None, and `reason` says why."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str | None = None

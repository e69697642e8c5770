"""What the agreement figures allow, in plain words."""

from labeling.stats.estimate import Estimate
from labeling.stats.summary import Summary

# Krippendorff's conventions (Content Analysis, 2004).
RELIABLE = 0.800
TENTATIVE = 0.667

_HIGH_RAW = 0.85


def reading(alpha: Estimate, summary: Summary) -> str:
    """One or two sentences, judged on the interval and never on the value alone."""
    if alpha.value is None:
        return alpha.reason or "Alpha is undefined."
    if alpha.low is None or alpha.high is None:
        return "Without an interval, alpha does not show whether these labels can be relied on."
    finding, advice = _conclusion(alpha.low, alpha.high)
    if alpha.value < TENTATIVE and (summary.raw.value or 0) >= _HIGH_RAW:
        advice = _paradox(summary)
    return f"{finding} {advice}".strip()


def _paradox(summary: Summary) -> str:
    """Why alpha is low although raw agreement is high."""
    if (summary.fleiss_kappa.value or 0) >= TENTATIVE:
        return (
            "Raw agreement is high, but alpha weighs a dispute more when its labels lie far apart "
            "or many people judged it, so look at the disputes."
        )
    return (
        "Raw agreement is high, but one label is so common that people would mostly agree by chance; "
        "alpha turns on the rare labels, so look at those."
    )


def _conclusion(low: float, high: float) -> tuple[str, str]:
    mend = "Clarify the card where labels are confused most, then label fresh tickets."
    if low >= RELIABLE:
        return f"These labels are reliable: alpha's whole interval is at or above {RELIABLE:.3f}.", ""
    if high < TENTATIVE:
        return f"These labels are not reliable: alpha's whole interval is below {TENTATIVE:.3f}.", mend
    if low >= TENTATIVE and high < RELIABLE:
        return (
            "These labels allow tentative conclusions only: "
            f"alpha's interval lies between {TENTATIVE:.3f} and {RELIABLE:.3f}.",
            mend,
        )
    if low >= TENTATIVE:
        return (
            f"These labels allow tentative conclusions: alpha's interval is above {TENTATIVE:.3f}.",
            f"More tickets would show whether it reaches {RELIABLE:.3f}, the mark for reliable labels.",
        )
    if high < RELIABLE:
        return (
            f"These labels allow tentative conclusions at best: alpha's interval is below {RELIABLE:.3f} "
            f"and reaches under {TENTATIVE:.3f}.",
            mend,
        )
    return (
        "It is too early to say whether these labels are reliable: "
        f"alpha's interval runs from below {TENTATIVE:.3f} to {RELIABLE:.3f} or more.",
        "More tickets judged by two people will narrow it.",
    )

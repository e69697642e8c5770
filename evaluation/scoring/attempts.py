"""How the chance of a wrong PASS is shared out among the attempts on one set of test tickets."""

RISK = 0.025


def tail(planned: int, attempt: int | None) -> float:
    """The chance of a wrong PASS that this attempt may take. A dev run previews the planned attempts."""
    return RISK / max(planned, attempt or 1)


def risk_warning(planned: int, attempt: int | None) -> str | None:
    if attempt is None or attempt <= planned:
        return None
    summed = sum(tail(planned, number) for number in range(1, attempt + 1))
    return (
        f"This is attempt {attempt} on these test tickets and the plan allowed for {planned}, so the chance "
        f"of a wrong PASS among them adds up to {100 * summed:.3g}% instead of {RISK:.1%}: "
        "label fresh test tickets."
    )

"""How the chance of a wrong PASS is shared out among the attempts on one set of test tickets."""

RISK = 0.025


def tail(planned: int, attempt: int | None) -> float:
    """The chance of a wrong PASS that this attempt may take. A dev run previews the planned attempts."""
    return RISK / max(planned, attempt or 1)


def risk_warning(planned: int, attempt: int | None, of_others: int = 0) -> str | None:
    """`of_others` is the last attempt that the run's baselines or further files use."""
    if attempt is None or (last := max(attempt, of_others)) <= planned:
        return None
    which = "This" if last == attempt else "A baseline or file that came later"
    summed = sum(tail(planned, number) for number in range(1, last + 1))
    return (
        f"{which} is attempt {last} on these test tickets and the plan allowed for {planned}, so the chance "
        f"of a wrong PASS among them adds up to {100 * summed:.3g}% instead of {RISK:.1%}: "
        "label fresh test tickets."
    )

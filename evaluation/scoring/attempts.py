"""How the chance of a wrong PASS is shared out among the attempts on one set of test tickets."""

RISK = 0.025


def tail(planned: int, attempt: int | None) -> float:
    """The chance of a wrong PASS that this attempt may take. A dev run previews the planned attempts."""
    return RISK / max(planned, attempt or 1)


def risk_warning(planned: int, attempt: int | None, of_baselines: int = 0) -> str | None:
    """`of_baselines` is the last attempt that one of the run's baselines uses."""
    if attempt is None or (last := max(attempt, of_baselines)) <= planned:
        return None
    which = f"This is attempt {last}" if last == attempt else f"A baseline that was added later is attempt {last}"
    summed = sum(tail(planned, number) for number in range(1, last + 1))
    return (
        f"{which} on these test tickets and the plan allowed for {planned}, so the chance "
        f"of a wrong PASS among them adds up to {100 * summed:.3g}% instead of {RISK:.1%}: "
        "label fresh test tickets."
    )

"""The tickets that cost and the mean F1s need, found by judging simulated samples with the scorer's own intervals."""

import math
from dataclasses import replace

import numpy as np

from evaluation.criteria import Criterion
from evaluation.planning.binomial import MOST_TICKETS, POWER
from evaluation.planning.traffic import Traffic, values
from evaluation.scoring.measurement import Method, Quantity
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.outcomes import Ints, Outcomes
from evaluation.scoring.verdicts import Verdict, judge

_SAMPLES = 600
_JUDGED = 5
_DRAWS = 2_000
_FIRST_SIZE = 200
_PRECISION = 1.04


def simulated_need(
    criterion: Criterion, quantity: Quantity, kept: Outcomes, traffic: Traffic, tail: float
) -> int | None:
    """Tickets to add to those `kept`, to within a few percent. None if MOST_TICKETS are too few.

    Drawing an interval is the slow step, so the samples are first ranked by their value. The power is reached
    when those that are unluckier than POWER of all the samples still pass.
    """
    truth, answer = np.append(kept.cells.truth, traffic.truth), np.append(kept.cells.answer, traffic.answer)
    unlucky = (1 - POWER) / (2 if criterion.at_least and criterion.at_most is not None else 1)
    ends = {unlucky: criterion.at_least, 1 - unlucky: criterion.at_most}

    def as_tickets(counts: Ints) -> Outcomes:
        delivered = np.zeros(counts.sum(), dtype=bool)
        return replace(kept, truth=truth.repeat(counts), answer=answer.repeat(counts), fell_back=delivered)

    def passes(more: int) -> bool:
        rng = np.random.default_rng(0)
        method = Method(tail, "clopper_pearson", rng, draws=_DRAWS)
        samples = np.hstack([np.tile(kept.cells.count, (_SAMPLES, 1)), rng.multinomial(more, traffic.shares, _SAMPLES)])
        ranked = samples[np.argsort(values(quantity, kept, truth, answer, samples.astype(np.float64)), kind="stable")]
        for place in (round(share * _SAMPLES) - _JUDGED // 2 for share, end in ends.items() if end is not None):
            tickets = (as_tickets(counts) for counts in ranked[place : place + _JUDGED])
            measured = [METRICS[quantity.metric].measure(each, quantity, method) for each in tickets]
            if 2 * sum(judge(criterion, each) is Verdict.PASS for each in measured) < _JUDGED:
                return False
        return True

    if kept.total and passes(0):
        return 0
    short, enough = 0, _FIRST_SIZE
    while not passes(enough):
        if enough == MOST_TICKETS:
            return None
        short, enough = enough, min(4 * enough, MOST_TICKETS)
    while enough > _PRECISION * short + 1:
        middle = math.isqrt(max(short, 1) * enough) + 1
        if middle == enough:
            break
        short, enough = (short, middle) if passes(middle) else (middle, enough)
    return enough

"""The mean cost of a ticket, and which true labels it comes from."""

import numpy as np

from evaluation.scoring.measurement import Measurement, Method, Quantity
from evaluation.scoring.outcomes import Outcomes
from labeling.stats.dirichlet import Floats, dirichlet_interval


def paid(outcomes: Outcomes) -> Floats:
    """The price of each ticket."""
    assert outcomes.prices is not None
    return outcomes.prices[outcomes.truth, outcomes.answer]


def mean_cost(outcomes: Outcomes, quantity: Quantity, method: Method) -> Measurement:
    assert outcomes.prices is not None
    prices, counts = np.unique(paid(outcomes), return_counts=True)
    # The extremes come from the plan, because the dearest mistake is the one that a sample tends to lack.
    cheapest, dearest = outcomes.prices.min(), outcomes.prices.max()

    def bounds(weights: Floats, imagined: Floats) -> tuple[Floats, Floats]:
        extra = imagined[:, 0]
        spent, total = weights @ prices, weights.sum(axis=1) + extra
        return (spent + extra * cheapest) / total, (spent + extra * dearest) / total

    interval = dirichlet_interval(counts, bounds, method.tail, method.rng, draws=method.draws)
    value = float(prices @ (counts / outcomes.total))
    return Measurement.simulated(value, interval, outcomes.total)


def cost_by_truth(outcomes: Outcomes) -> Floats:
    """What each class's tickets add to the mean cost."""
    assert outcomes.prices is not None
    cells = outcomes.cells
    shares = outcomes.prices[cells.truth, cells.answer] * cells.count / outcomes.total
    return np.bincount(cells.truth, shares, len(outcomes.classes)).astype(np.float64)

"""The mean cost of a ticket, and which true labels it comes from."""

import numpy as np

from evaluation.scoring.measurement import Quantity
from evaluation.scoring.outcomes import Outcomes
from evaluation.scoring.ratios import Terms
from labeling.stats.dirichlet import Floats


def paid(outcomes: Outcomes) -> Floats:
    """The price of each ticket."""
    assert outcomes.prices is not None
    return outcomes.prices[outcomes.truth, outcomes.answer]


def cost_terms(outcomes: Outcomes, quantity: Quantity) -> Terms:
    assert outcomes.prices is not None
    # The extremes come from the plan, because the dearest mistake is the one that a sample tends to lack.
    return Terms(paid(outcomes), np.ones(outcomes.total), outcomes.prices.min(), outcomes.prices.max())


def cost_by_truth(outcomes: Outcomes) -> Floats:
    """What each class's tickets add to the mean cost."""
    return outcomes.shares(outcomes.truth, paid(outcomes))

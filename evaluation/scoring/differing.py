"""The change in accuracy, from labels on nothing but tickets where the two candidates differ."""

import numpy as np

from evaluation.scoring.measurement import Measurement, Method, Quantity
from evaluation.scoring.outcomes import Outcomes
from evaluation.scoring.weighting import Weighting
from labeling.stats.dirichlet import Floats

UNKNOWN = Measurement(None, reason="A comparison set holds only tickets on which the two differ, so it cannot say.")


def compared_quantity(weighting: Weighting) -> Quantity:
    return Quantity("accuracy", weighting.basis["question"], change=True)


def accuracy_change(own: Outcomes, other: Outcomes, method: Method) -> Measurement:
    """The mean of +1 for a fixed ticket, -1 for a broken one, and 0 for any other, unlabeled ones included."""
    strata = method.strata
    assert strata
    changes = own.accurate.astype(np.int64) - other.accurate
    values, cell_of = np.unique(changes, return_inverse=True)
    # Where some tickets are left out, as leaked ones are, as many of those that agree are taken to be.
    agreeing = strata.populations[1:].sum() * own.total / strata.sampled[0]

    def bounds(weights: Floats, imagined: Floats) -> tuple[Floats, Floats]:
        extra, gained = imagined[:, 0], weights @ values
        total = weights.sum(axis=1) + extra + method.rng.standard_gamma(agreeing, len(extra))
        return (gained - extra) / total, (gained + extra) / total

    value = float(strata.weights @ changes / (strata.weights.sum() + agreeing))
    return Measurement.simulated(value, method.interval(cell_of, bounds), own.total)

"""The counterpart of Clopper-Pearson for a share of all tickets, from a stratified sample.

Each end inverts a test. For a supposed share, take the strata's rates that fit the sample best among those that
give this share, and work out how often they would give a weighted count as low as the one seen (an estimated
p-value; Storer and Kim 1990). Those rates put unseen misses wherever they hide best, which is what an imagined
ticket does in `dirichlet`, at less cost. With one stratum it is Clopper-Pearson.
"""

import math
from statistics import NormalDist

import numpy as np

from labeling.stats.estimate import Estimate
from labeling.stats.strata import Floats, Ints

# Weights become whole scores up to this, so that their sum has an exact distribution.
_TOP_SCORE = 24
_SPREADS = 7
_LEAST_PULL = 1e-6
# A tail chance falls so steeply that the search for a root takes fewer steps on this power of it.
_FLATTEN = 0.2


def weighted_proportion(hits: Ints, sampled: Ints, populations: Ints, tail: float) -> Estimate:
    """Each is by stratum, and every stratum was sampled."""
    shares, rates = populations / populations.sum(), hits / sampled
    value = min(float(shares @ rates), 1.0)
    # The pool is itself a sample of the traffic, so the strata's shares are not quite known.
    of_shares = NormalDist().inv_cdf(1 - tail) * math.sqrt(shares @ (rates - value) ** 2 / populations.sum())
    # Each further stratum's rate is fitted to its own tickets, which understates their spread (Bessel's correction).
    spreads = shares**2 * rates * (1 - rates) / sampled
    understated = (1 - 1 / len(sampled)) * (spreads @ (1 / np.maximum(sampled - 1, 1))) / (spreads.sum() or 1)
    widen = math.sqrt(1 + understated)
    below = math.hypot(widen * (_upper_end(sampled - hits, sampled, shares, tail) - (1 - value)), of_shares)
    above = math.hypot(widen * (_upper_end(hits, sampled, shares, tail) - value), of_shares)
    return Estimate(value, max(value - below, 0.0), min(value + above, 1.0))


def _upper_end(hits: Ints, sampled: Ints, shares: Floats, tail: float) -> float:
    from scipy.optimize import brentq

    if (hits == sampled).all():
        return 1.0
    weights = shares / sampled / (shares / sampled).max()
    scores = np.maximum(np.round(_TOP_SCORE * weights), 1)

    def best_fit(pull: float) -> Floats:
        """Where the likelihood's slope in each stratum is `pull` times its weight (a Lagrange multiplier)."""
        slope = pull * weights
        root = np.sqrt((slope - 1) ** 2 + 4 * slope * hits / sampled)
        return np.asarray(np.minimum((slope - 1 + root) / (2 * slope), 1))

    def excess(pull: float) -> float:
        chance = _chance_of_at_most(float(scores @ hits), scores, sampled, best_fit(pull))
        return math.pow(chance, _FLATTEN) - math.pow(tail, _FLATTEN)

    low, high = _LEAST_PULL, 8 / math.sqrt(sampled.sum())
    if excess(low) <= 0:
        return float(shares @ best_fit(low))
    while excess(high) > 0:
        low, high = high, 2 * high
    return float(shares @ best_fit(brentq(excess, low, high, xtol=1e-3 / sampled.sum())))


def _chance_of_at_most(seen: float, scores: Floats, sampled: Ints, rates: Floats) -> float:
    """For a sum of binomial counts times their scores, by its characteristic function in a window around `seen`."""
    variance = float(scores**2 @ (sampled * rates * (1 - rates)))
    # Where a few tickets decide the sum, fitted rates make it look too unlikely, and an end errs up to 3.5% of
    # the time in place of 2.5%. So part of one more ticket is counted, and the chance is raised by that part.
    part = min((2 * _TOP_SCORE**2 / (variance or 1)) ** 2, 0.5) if len(scores) > 1 else 0
    seen = min(seen + math.floor(part * _TOP_SCORE), float(scores @ sampled) - 1)
    spread = _SPREADS * (math.sqrt(variance) + _TOP_SCORE)
    if (gap := abs(scores @ (sampled * rates) - seen)) > spread:
        return 0.0
    reach = 1 << int(gap + spread).bit_length()
    angles = np.arange(reach + 1) * (np.pi / reach)
    turns = scores[:, None] * angles
    # Its modulus is at most exp(-decay), so it is next to nothing at most angles.
    decay = (sampled * rates * (1 - rates)) @ (1 - np.cos(turns))
    near = decay < _SPREADS**2 / 2
    terms = (1 - rates[:, None] + rates[:, None] * np.exp(-1j * turns[:, near])) ** sampled[:, None]
    transform = np.zeros(reach + 1, dtype=np.complex128)
    transform[near] = np.exp(1j * angles[near] * (seen + reach)) * terms.prod(axis=0)
    return max(float(np.fft.irfft(transform)[: reach + 1].sum()), 0.0) * (1 + part)

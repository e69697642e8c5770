"""Shares and percentiles of a stratified sample."""

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from evaluation.scoring.measurement import Measurement, Method
from evaluation.scoring.outcomes import Bools
from evaluation.scoring.ratios import Terms, ratio
from labeling.stats.dirichlet import Floats
from labeling.stats.estimate import Estimate
from labeling.stats.weighted_proportion import weighted_proportion


def weighted_share(hit: Bools, counts: Bools, method: Method) -> Measurement:
    """Of the tickets that count, of which there is one at least. Its numerator and denominator are raw."""
    strata = method.strata
    assert strata
    hits, trials = strata.among(hit).counts, strata.among(counts).counts
    whole = strata.homes | (trials > 0)
    found: Estimate
    if (trials == strata.sampled)[whole].all():
        found = weighted_proportion(hits[whole], trials[whole], strata.populations[whole], method.tail)
    else:
        terms = Terms(hit[counts].astype(float), np.ones(trials.sum()))
        found = ratio(terms, replace(method, strata=strata.among(counts)))
    return Measurement.of(found, int(hits.sum()), int(trials.sum()))


def weighted_percentile(values: Floats, share: float, method: Method) -> Estimate:
    """Its ends are the values at which the interval of the share below them crosses `share` (Woodruff 1952)."""
    levels, everyone = np.unique(values).tolist(), np.ones(len(values), dtype=bool)

    def first_to_reach(end: str) -> int:
        def reaches(level: float) -> bool:
            return bool(getattr(weighted_share(values <= level, everyone, method), end) >= share)

        return bisect_left(levels, True, key=reaches)

    value = float(np.quantile(values, share, method="inverted_cdf", weights=method.weights))
    below_all = weighted_share(~everyone, everyone, method).high or 0
    low = levels[first_to_reach("high")] if below_all < share else None
    high = next(iter(levels[first_to_reach("low") :]), None)
    reason = "The sample is too small to bound this percentile." if low is None or high is None else None
    return Estimate(value, low, high, reason)

"""The limit of alpha's Dirichlet interval, for samples in which no ticket matters much.

Alpha is then nearly linear in the weights, and a sum of many gamma variables has known cumulants. The
Cornish-Fisher expansion gives that sum's quantile. Alpha itself is evaluated at the weights which reach the
quantile, as in the ABC interval (DiCiccio and Efron 1992), so its curvature is allowed for too.
"""

from statistics import NormalDist

import numpy as np

from labeling.stats.dirichlet import Floats
from labeling.stats.scales import Scale

FEWEST_TICKETS = 1_000
# In standard errors. It keeps the skewness of the sum below 0.4, where one term of the expansion is enough.
LARGEST_INFLUENCE = 0.2


def large_sample_quantile(scale: Scale, counts: Floats, level: float) -> float | None:
    """That quantile of alpha under Gamma(counts) weights, or None where the limit is not to be trusted."""
    if counts.sum() <= FEWEST_TICKETS:
        return None
    influence = np.where(counts > 0, scale.influence(counts), 0)
    error = np.sqrt(counts @ influence**2)
    if np.abs(influence).max() >= LARGEST_INFLUENCE * error:
        return None
    direction = influence / error
    skewness = 2 * counts @ direction**3
    normal = NormalDist().inv_cdf(level)
    reach = normal + skewness * (normal**2 - 1) / 6
    return float(scale.alpha(counts * np.maximum(1 + reach * direction, 0)))

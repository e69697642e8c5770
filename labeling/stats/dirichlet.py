"""The Bayesian bootstrap over cells (Rubin 1981), with imagined tickets in the most adverse cell.

Identical tickets are collapsed into cells, so the work depends on the number of cells, not of tickets.
The imagined tickets keep an interval honest about rare outcomes that the sample happened to miss.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from labeling.stats.strata import StratifiedCells

Floats = NDArray[np.float64]

MOST_DRAWS = 100_000
FEWEST_DRAWS = 4_000
_WEIGHTS_IN_ALL = 4_000_000
_WEIGHTS_AT_ONCE = 500_000


def dirichlet_interval(
    cells: NDArray[np.int64] | StratifiedCells,
    bounds: Callable[[Floats, Floats], tuple[Floats, Floats]],
    tail: float,
    rng: np.random.Generator,
    imagined: int = 1,
    draws: int | None = None,
) -> tuple[float, float]:
    """The `tail` quantile of a metric's pessimistic draws and the `1 - tail` quantile of its optimistic ones.

    `cells` are counts, unless the tickets were drawn by strata.
    `bounds` takes the cells' weights (draws by cells) and those of the imagined tickets (draws by imagined).
    It returns the metric for each draw twice: with the imagined tickets lowering it, and raising it.
    """
    width = len(cells) + imagined
    draws = draws or int(np.clip(_WEIGHTS_IN_ALL // width, FEWEST_DRAWS, MOST_DRAWS))
    step = max(1, _WEIGHTS_AT_ONCE // width)

    def drawn(size: int) -> tuple[Floats, Floats]:
        if isinstance(cells, StratifiedCells):
            return cells.draw(size, imagined, rng)
        return rng.standard_gamma(cells, (size, len(cells))), rng.standard_exponential((size, imagined))

    batches = [bounds(*drawn(min(step, draws - start))) for start in range(0, draws, step)]
    lows, highs = np.concatenate(batches, axis=1)
    return float(np.quantile(lows, tail)), float(np.quantile(highs, 1 - tail))

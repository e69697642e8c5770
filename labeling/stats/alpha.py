"""Krippendorff's alpha (Krippendorff 2011, "Computing Krippendorff's Alpha-Reliability") and its interval."""

from dataclasses import replace
from typing import cast

import krippendorff
import numpy as np

from labeling.stats.cells import Cells
from labeling.stats.dirichlet import Floats, dirichlet_interval
from labeling.stats.estimate import Estimate
from labeling.stats.large_sample import large_sample_quantile
from labeling.stats.ratings import NOTHING_SHARED, ONE_LABEL, Ratings
from labeling.stats.scales import Nominal, Ordinal, Scale

_PACKAGE_BYTES = 64_000_000


def alpha(ratings: Ratings, rng: np.random.Generator | None, tail: float = 0.025) -> Estimate:
    """Alpha over the tickets judged at least twice. Without a generator, only the value."""
    cells = ratings.cells.shared
    if not len(cells.tickets):
        return NOTHING_SHARED
    if np.count_nonzero(cells.judgments) == 1:
        return ONE_LABEL
    cells = _without_unused_labels(cells, ratings.ordinal)
    kind = Ordinal if ratings.ordinal else Nominal
    value = float(kind(cells).alpha(cells.tickets.astype(np.float64)))
    if rng is None:
        return Estimate(value)
    # The package takes no weights, and builds three tables of labels by labels for every ticket.
    if 24 * cells.tickets.sum() * np.count_nonzero(cells.judgments) ** 2 <= _PACKAGE_BYTES:
        value = _package_alpha(cells, ratings.ordinal)
    low, high = _interval(kind(_with_imagined_tickets(cells, ratings.ordinal)), tail, rng)
    return Estimate(value, min(low, value), max(high, value))


def _without_unused_labels(cells: Cells, ordinal: bool) -> Cells:
    """Unused labels would only cost time, except that an ordinal scale needs its ends and out of scope."""
    keep = cells.judgments > 0
    if ordinal:
        keep[[0, -2, -1]] = True
    return replace(cells, label=(np.cumsum(keep) - 1)[cells.label], label_count=int(keep.sum()))


def _package_alpha(cells: Cells, ordinal: bool) -> float:
    used = np.flatnonzero(cells.judgments)
    counts = np.repeat(cells.table[:, used].astype(np.int64), cells.tickets, axis=0)
    level: krippendorff.LevelOfMeasurement = "ordinal" if ordinal else "nominal"
    if ordinal and cells.judgments[-1]:
        distances = Ordinal.distances(cells.judgments.astype(np.float64))[np.ix_(used, used)]
        level = cast(krippendorff.DistanceMetric, lambda *_, **__: distances)
    return float(krippendorff.alpha(value_counts=counts, level_of_measurement=level))


def _with_imagined_tickets(cells: Cells, ordinal: bool) -> Cells:
    """Two more cells, as large as the largest ticket: one split evenly, then one agreed."""
    if ordinal:
        rarer, other = sorted([0, cells.label_count - 2], key=cells.judgments.__getitem__)
        farthest = cells.label_count - 1 if cells.judgments[-1] else rarer
    else:
        rarer, other = np.argsort(cells.judgments, kind="stable")[:2]
        farthest = rarer
    size, split = cells.sizes.max(), len(cells.tickets)
    return replace(
        cells,
        tickets=np.append(cells.tickets, [0, 0]),
        cell=np.append(cells.cell, [split, split, split + 1]),
        label=np.append(cells.label, [rarer, other, farthest]),
        count=np.append(cells.count, [size // 2, size - size // 2, size]),
    )


def _interval(scale: Scale, tail: float, rng: np.random.Generator) -> tuple[float, float]:
    counts = scale.cells.tickets[:-2]
    low = large_sample_quantile(scale, np.append(counts, [1.0, 0.0]), tail)
    high = large_sample_quantile(scale, np.append(counts, [0.0, 1.0]), 1 - tail)
    if low is not None and high is not None:
        return low, high

    def bounds(real: Floats, imagined: Floats) -> tuple[Floats, Floats]:
        weights = np.hstack([real, imagined, np.zeros_like(imagined)])
        lows = scale.alpha(weights)
        weights[:, [-2, -1]] = weights[:, [-1, -2]]
        return lows, scale.alpha(weights)

    return dirichlet_interval(counts, bounds, tail, rng)

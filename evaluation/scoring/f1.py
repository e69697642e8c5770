"""F1 of one label, and its plain and weighted means over labels."""

import numpy as np

from evaluation.scoring.measurement import Measurement, Method, Quantity
from evaluation.scoring.outcomes import Cells, Ints, Outcomes
from labeling.stats.dirichlet import Floats, dirichlet_interval
from labeling.stats.intervals import clopper_pearson

_CELLS_KEPT_APART = 200


def label_f1(outcomes: Outcomes, quantity: Quantity, method: Method) -> Measurement:
    """F1 is 2J / (1 + J), where J is the share of hits among the tickets that have or were given the label.

    J is a proportion, so its exact interval carries over and no draws are needed.
    """
    code = outcomes.classes[quantity.label]
    hits, mentions = int(outcomes.hits[code]), int(outcomes.support[code] + outcomes.predicted[code])
    if not mentions:
        return Measurement(None, reason="No ticket has this label, and none was given it.")
    share = clopper_pearson(hits, mentions - hits, method.tail)
    low, high = (None if end is None else 2 * end / (1 + end) for end in (share.low, share.high))
    return Measurement(2 * hits / mentions, low, high, denominator=mentions - hits)


def macro_f1(outcomes: Outcomes, quantity: Quantity, method: Method) -> Measurement:
    counted = np.ones(len(outcomes.classes), dtype=bool)
    counted[-1] = outcomes.split_has_out_of_scope
    counted[[outcomes.classes[key] for key in quantity.exclude]] = False
    seen = np.flatnonzero(counted & (outcomes.support > 0))
    if not len(seen):
        return Measurement(None, reason="Every ticket has an excluded label.")
    labels = int(counted.sum())
    unseen = labels - len(seen)

    scores, fragility = _observed(outcomes)
    harm = fragility * counted
    errors = _errors(outcomes, harm, harm)
    # One mistake is a miss for one label and a false alarm for another. Were their imagined tickets
    # independent, a two-label question would pass wrongly 6% of the time, so the two most fragile share.
    imagined_for = np.arange(len(seen))
    pair = np.argsort(-harm[seen], kind="stable")[:2]
    imagined_for[pair] = pair[0]

    def bounds(weights: Floats, imagined: Floats) -> tuple[Floats, Floats]:
        _, low, high = _drawn(weights, imagined[:, imagined_for], errors, seen)
        return low.sum(axis=1) / labels, (high.sum(axis=1) + unseen) / labels

    counts = np.concatenate([outcomes.hits[seen], errors.count])
    interval = dirichlet_interval(counts, bounds, method.tail, method.rng, imagined=len(seen), draws=method.draws)
    reason = f"The interval allows any F1 for the labels without tickets ({unseen} of {labels})."
    value = float(scores[seen].mean())
    return Measurement.simulated(value, interval, outcomes.total, reason if unseen else None)


def weighted_f1(outcomes: Outcomes, quantity: Quantity, method: Method) -> Measurement:
    seen = np.flatnonzero(outcomes.support)
    scores, fragility = _observed(outcomes)
    value = float(scores @ outcomes.support / outcomes.total)
    harm = fragility * outcomes.support
    errors = _errors(outcomes, harm + value - scores, harm)
    most_fragile = np.argmax(harm[seen])

    def bounds(weights: Floats, imagined: Floats) -> tuple[Floats, Floats]:
        support, low, high = _drawn(weights, imagined, errors, seen)
        # The weights are uncertain too: one imagined ticket may have a label that scores 0, or 1.
        extra = imagined[:, most_fragile]
        total = support.sum(axis=1) + extra
        return (support * low).sum(axis=1) / total, ((support * high).sum(axis=1) + extra) / total

    counts = np.concatenate([outcomes.hits[seen], errors.count])
    interval = dirichlet_interval(counts, bounds, method.tail, method.rng, imagined=len(seen), draws=method.draws)
    return Measurement.simulated(value, interval, outcomes.total)


def _observed(outcomes: Outcomes) -> tuple[Floats, Floats]:
    """Each class's F1, and what one more mistake would take from it."""
    mentions = outcomes.support + outcomes.predicted
    scores = 2 * outcomes.hits / np.maximum(mentions, 1)
    return scores, scores / (mentions + 1)


def _errors(outcomes: Outcomes, harm_as_truth: Floats, harm_as_answer: Floats) -> Cells:
    """The cells off the diagonal, of which a large matrix keeps at most two for each class.

    Every class keeps its misses and its false alarms, but they are paired anew in order of harm. That leaves
    every F1 as it is, and of all pairings gives their mean the largest variance, so the interval stays safe.
    """
    cells = outcomes.cells
    off = cells.truth != cells.answer
    if off.sum() <= max(_CELLS_KEPT_APART, 2 * len(outcomes.classes)):
        return Cells(cells.truth[off], cells.answer[off], cells.count[off])
    # A violation is a miss that is no label's false alarm, so as an answer it does no harm.
    truths, answers = np.argsort(harm_as_truth, kind="stable"), np.argsort([*harm_as_answer, 0], kind="stable")
    misses = np.cumsum((outcomes.support - outcomes.hits)[truths])
    false_alarms = np.cumsum(np.append(outcomes.predicted - outcomes.hits, outcomes.violated.sum())[answers])
    edges = np.unique(np.concatenate([[0], misses, false_alarms]))
    ends = edges[1:]
    return Cells(truths[misses.searchsorted(ends)], answers[false_alarms.searchsorted(ends)], np.diff(edges))


def _drawn(weights: Floats, imagined: Floats, errors: Cells, seen: Ints) -> tuple[Floats, Floats, Floats]:
    """Each seen class's drawn support, and its F1 with an imagined mistake and with an imagined hit."""
    hits, error_weights = weights[:, : len(seen)], weights[:, len(seen) :]
    support = hits + _totals(error_weights, errors.truth, seen)
    mentions = support + hits + _totals(error_weights, errors.answer, seen)
    return support, 2 * hits / (mentions + imagined), 2 * (hits + imagined) / (mentions + 2 * imagined)


def _totals(weights: Floats, codes: Ints, seen: Ints) -> Floats:
    """The sum of the columns of `weights` that carry each seen class's code."""
    order = np.argsort(codes, kind="stable")
    running = np.zeros((len(weights), len(codes) + 1))
    np.cumsum(weights[:, order], axis=1, out=running[:, 1:])
    first, last = codes[order].searchsorted(seen), codes[order].searchsorted(seen, side="right")
    return running[:, last] - running[:, first]

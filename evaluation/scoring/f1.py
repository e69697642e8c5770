"""F1 of one label, and its plain and weighted means over labels."""

from typing import Any

import numpy as np

from evaluation.scoring.changes import Drawn, paired
from evaluation.scoring.measurement import Measurement, Method, Quantity
from evaluation.scoring.outcomes import Cells, Ints, Outcomes
from evaluation.scoring.ratios import Terms, ratio
from labeling.stats.dirichlet import Floats, dirichlet_interval
from labeling.stats.intervals import clopper_pearson

_CELLS_KEPT_APART = 200
_ALL_EXCLUDED = Measurement(None, reason="Every ticket has an excluded label.")


def label_f1(outcomes: Outcomes, quantity: Quantity, method: Method) -> Measurement:
    """F1 is 2J / (1 + J), where J is the share of hits among the tickets that have or were given the label.

    J is a proportion, so its exact interval carries over and no draws are needed.
    """
    code = outcomes.classes[quantity.label]
    hits, mentions = int(outcomes.hits[code]), int(outcomes.support[code] + outcomes.predicted[code])
    if not mentions:
        return Measurement(None, reason="No ticket has this label, and none was given it.")
    if method.strata:
        return ratio(label_f1_terms(outcomes, quantity), method)
    share = clopper_pearson(hits, mentions - hits, method.tail)
    low, high = (None if end is None else _from_share(end) for end in (share.low, share.high))
    return Measurement(2 * hits / mentions, low, high, denominator=mentions - hits)


def label_f1_terms(outcomes: Outcomes, quantity: Quantity) -> Terms:
    has, given = (codes == outcomes.classes[quantity.label] for codes in (outcomes.truth, outcomes.answer))
    return Terms((has & given).astype(float), (has | given).astype(float), then=_from_share)


def _from_share(share: Any) -> Any:
    return 2 * share / (1 + share)


class _Mean:
    """A mean of the labels' F1. Its weights are those of each seen class's hits, and then those of the error cells."""

    seen: Ints
    # What a mistake takes from the mean, by the class that it misses and by the class that it names.
    harm_as_truth: Floats
    harm_as_answer: Floats

    def __init__(self, outcomes: Outcomes, quantity: Quantity) -> None:
        self.support, hits, predicted = _masses(outcomes)
        mentions = self.support + predicted
        self.scores = 2 * hits / np.where(mentions > 0, mentions, 1)
        self.fragility = self.scores / (mentions + 1)  # what one more mistake would take from a class's F1

    def on_cells(self, truth: Ints, answer: Ints) -> Drawn:
        raise NotImplementedError

    @classmethod
    def measure(cls, outcomes: Outcomes, quantity: Quantity, method: Method) -> Measurement:
        mean = cls(outcomes, quantity)
        if not len(mean.seen):
            return _ALL_EXCLUDED
        if method.strata:
            (truth, answer), cell_of = _cells(outcomes)
            drawn = mean._on_any(truth, answer)
            interval = method.interval(cell_of, drawn.bounds, drawn.imagined)
            return Measurement.simulated(drawn.value, interval, outcomes.total, drawn.reason)
        errors = _errors(outcomes, mean.harm_as_truth, mean.harm_as_answer)
        drawn, counts = (
            mean.on_cells(errors.truth, errors.answer),
            np.concatenate([outcomes.hits[mean.seen], errors.count]),
        )
        interval = dirichlet_interval(counts, drawn.bounds, method.tail, method.rng, drawn.imagined, method.draws)
        return Measurement.simulated(drawn.value, interval, outcomes.total, drawn.reason)

    @classmethod
    def compare(cls, own: Outcomes, other: Outcomes, quantity: Quantity, method: Method) -> Measurement:
        (truth, *answers), cell_of = _cells(own, other)
        means = cls(own, quantity), cls(other, quantity)
        if not len(means[0].seen):
            return _ALL_EXCLUDED
        after, before = (mean._on_any(truth, each) for mean, each in zip(means, answers, strict=True))
        return paired(cell_of, after, before, quantity, method)

    def _on_any(self, truth: Ints, answer: Ints) -> Drawn:
        """For cells in any order, of which several may hold one class's hits."""
        hit = truth == answer
        drawn = self.on_cells(truth[~hit], answer[~hit])

        def bounds(weights: Floats, imagined: Floats) -> tuple[Floats, Floats]:
            hits = _totals(weights[:, hit], truth[hit], self.seen)
            return drawn.bounds(np.hstack([hits, weights[:, ~hit]]), imagined)

        return drawn._replace(bounds=bounds)


class MacroF1(_Mean):
    def __init__(self, outcomes: Outcomes, quantity: Quantity) -> None:
        super().__init__(outcomes, quantity)
        counted = np.ones(len(outcomes.classes), dtype=bool)
        counted[-1] = outcomes.split_has_out_of_scope
        counted[[outcomes.classes[key] for key in quantity.exclude]] = False
        self.seen, self.labels = np.flatnonzero(counted & (outcomes.support > 0)), int(counted.sum())
        self.harm_as_truth = self.harm_as_answer = self.fragility * counted

    def on_cells(self, truth: Ints, answer: Ints) -> Drawn:
        seen, labels, unseen = self.seen, self.labels, self.labels - len(self.seen)
        # One mistake is a miss for one label and a false alarm for another. Were their imagined tickets
        # independent, a two-label question would pass wrongly 6% of the time, so the two most fragile share.
        imagined_for = np.arange(len(seen))
        pair = np.argsort(-self.harm_as_truth[seen], kind="stable")[:2]
        imagined_for[pair] = pair[0]

        def bounds(weights: Floats, imagined: Floats) -> tuple[Floats, Floats]:
            _, low, high = _drawn(weights, imagined[:, imagined_for], truth, answer, seen)
            return low.sum(axis=1) / labels, (high.sum(axis=1) + unseen) / labels

        reason = f"The interval allows any F1 for the labels without tickets ({unseen} of {labels})."
        return Drawn(float(self.scores[seen].mean()), bounds, len(seen), reason if unseen else None)


class WeightedF1(_Mean):
    def __init__(self, outcomes: Outcomes, quantity: Quantity) -> None:
        super().__init__(outcomes, quantity)
        self.seen = np.flatnonzero(outcomes.support)
        self.value = float(self.scores @ self.support / self.support.sum())
        self.harm_as_answer = self.fragility * self.support
        self.harm_as_truth = self.harm_as_answer + self.value - self.scores

    def on_cells(self, truth: Ints, answer: Ints) -> Drawn:
        most_fragile = np.argmax(self.harm_as_answer[self.seen])

        def bounds(weights: Floats, imagined: Floats) -> tuple[Floats, Floats]:
            support, low, high = _drawn(weights, imagined, truth, answer, self.seen)
            # The weights are uncertain too: one imagined ticket may have a label that scores 0, or 1.
            extra = imagined[:, most_fragile]
            total = support.sum(axis=1) + extra
            return (support * low).sum(axis=1) / total, ((support * high).sum(axis=1) + extra) / total

        return Drawn(self.value, bounds, len(self.seen))


def _masses(outcomes: Outcomes) -> tuple[Floats, Floats, Floats]:
    """Each class's tickets, hits and answers. Weighted, the ticket that stands for most counts as one."""
    if (weights := outcomes.weights) is None:
        return outcomes.support.astype(float), outcomes.hits.astype(float), outcomes.predicted.astype(float)
    total, truth = float(weights.sum() / weights.max()), outcomes.truth
    return (
        total * outcomes.shares(truth),
        total * outcomes.shares(truth, outcomes.accurate),
        total * outcomes.shares(outcomes.answer),
    )


def _cells(*sides: Outcomes) -> tuple[tuple[Ints, ...], Ints]:
    """The truth and each side's answer in every cell that holds tickets, and each ticket's cell."""
    shape = (len(sides[0].classes) + 1,) * (1 + len(sides))
    codes = np.ravel_multi_index((sides[0].truth, *(each.answer for each in sides)), shape)
    filled, cell_of = np.unique(codes, return_inverse=True)
    return np.unravel_index(filled, shape), cell_of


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


def _drawn(weights: Floats, imagined: Floats, truth: Ints, answer: Ints, seen: Ints) -> tuple[Floats, Floats, Floats]:
    """Each seen class's drawn support, and its F1 with an imagined mistake and with an imagined hit."""
    hits, error_weights = weights[:, : len(seen)], weights[:, len(seen) :]
    support = hits + _totals(error_weights, truth, seen)
    mentions = support + hits + _totals(error_weights, answer, seen)
    return support, 2 * hits / (mentions + imagined), 2 * (hits + imagined) / (mentions + 2 * imagined)


def _totals(weights: Floats, codes: Ints, seen: Ints) -> Floats:
    """The sum of the columns of `weights` that carry each seen class's code."""
    order = np.argsort(codes, kind="stable")
    running = np.zeros((len(weights), len(codes) + 1))
    np.cumsum(weights[:, order], axis=1, out=running[:, 1:])
    first, last = codes[order].searchsorted(seen), codes[order].searchsorted(seen, side="right")
    return running[:, last] - running[:, first]

"""The probabilities that a candidate gave to one question's labels."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from evaluation.predictions.entries import PROBABILITY, UNREADABLE, Entries
from evaluation.predictions.layout import PROBABILITY_STARTS
from evaluation.scoring.inputs import NO_LABEL
from labeling.card import OUT_OF_SCOPE, Card, Question, spelling
from workspace.errors import Invalid, Problem
from workspace.tables.faults import Faults, quoted

# The least allows for a softmax in half precision. The most keeps many labels from excusing any sum.
_LEAST_SLACK, _MOST_SLACK = 0.005, 0.1


def check_probability_labels(unread: Iterable[str], questions: Mapping[str, Entries], card: Card) -> None:
    """A model with other classes than the card's labels was trained for another task."""
    problems = [
        Problem(f"The column {quoted(header)} names no label on the card. Rename or remove it.")
        for header in unread
        if spelling(header).startswith(PROBABILITY_STARTS)
    ]
    for question in card.questions:
        numbers = entries.numbers if (entries := questions.get(spelling(question.key))) else {}
        if any(name.startswith(PROBABILITY) and not np.isnan(values).all() for name, values in numbers.items()):
            problems += [
                Problem(f"No column gives {quoted(key)} of {quoted(question.key)}. If it is never predicted, give 0.")
                for key in question.label_keys
                if PROBABILITY + key not in numbers
            ]
    if problems:
        raise Invalid("The labels of the probabilities do not match the card.", problems)


class Probabilities:
    def __init__(self, entries: Entries, found: NDArray[np.int64], question: Question) -> None:
        # In the card's order with out of scope last, so that a label's code indexes its line, NO_LABEL too.
        names = [PROBABILITY + key for key in (*question.label_keys, OUT_OF_SCOPE)]
        self.given = any(name in entries.numbers for name in names)
        self._rows = entries.rows[found]
        self._values = np.full((len(names) if self.given else 1, len(found)), np.nan)
        for line, name in enumerate(names):
            if name in entries.numbers:
                self._values[line] = entries.numbers[name][found]
        self._counts = np.count_nonzero(~np.isnan(self._values), axis=0)

    def check(self, faults: Faults, required: bool) -> None:
        """An empty cell counts as 0. A row may leave all empty unless they are `required`."""
        sums = np.nansum(self._values, axis=0)
        off = (np.abs(sums - 1) > _LEAST_SLACK) & ~(self._values == UNREADABLE).any(axis=0)
        off = np.flatnonzero(off & (required | (self._counts > 0)))
        for index in off[np.abs(sums[off] - 1) > self._slack(off)]:
            cause = f"sum to {sums[index]:.4g}, not 1" if self._counts[index] else "are all empty"
            faults.add(int(self._rows[index]), f"The probabilities {cause}.")

    def _slack(self, indexes: NDArray[np.int64]) -> NDArray[np.float64]:
        """How far rounding to the decimals that a row shows can have moved its sum."""
        values = np.nan_to_num(self._values[:, indexes])
        unit = np.zeros(len(indexes))
        for decimals in (4, 3, 2):
            unit[(np.abs(values.round(decimals) - values) < 1e-12).all(axis=0)] = 10.0**-decimals
        return np.asarray(np.minimum(self._counts[indexes] * unit / 2, _MOST_SLACK) + 1e-9)

    def highest(self) -> NDArray[np.int64]:
        """A tie goes to the label that the card lists first."""
        codes: NDArray[np.int64] = np.nan_to_num(self._values).argmax(axis=0)
        codes[codes == len(self._values) - 1] = NO_LABEL
        return codes

    def table(self) -> NDArray[np.float64]:
        """A line for each ticket, which is NaN if its row gave no probability."""
        return np.where(self._counts > 0, np.nan_to_num(self._values), np.nan).T

    def of(self, codes: NDArray[np.int64]) -> NDArray[np.float64]:
        values = self._values[codes, np.arange(len(codes))]
        return np.where(np.isnan(values) & (codes >= 0) & (self._counts > 0), 0.0, values)

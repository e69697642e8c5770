"""Slices: subsets of a split, each written `column=value`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evaluation.scoring.inputs import Split
from evaluation.scoring.measurement import ALL
from evaluation.scoring.outcomes import ABSTAINED, CORRECT, KINDS, WRONG, Ints, Outcomes
from labeling.stats.dirichlet import Floats

GOLD_LABEL, GOLD_SOURCE, GOLD_ISSUES = BUILT_IN = ("gold.label", "gold.source", "gold.issues")
BY_QUESTION = (GOLD_LABEL, GOLD_ISSUES)
# Whether a ticket's text, or its value in a column, occurs in the candidate's training file.
TRAINING, SEEN, UNSEEN = "training.", "seen", "unseen"
TRAINING_TEXT = f"{TRAINING}text"
FIXED_VALUES = {GOLD_SOURCE: ("agreed", "adjudicated", "human", "rule", "model"), GOLD_ISSUES: ("several",)}
_FALLBACK_ANSWERED, _FALLBACK_ABSTAINED, _FATES = range(len(KINDS), len(KINDS) + 3)


def parts(name: str) -> tuple[str, str]:
    """A slice's column and value. `all` has neither."""
    column, _, value = name.partition("=")
    return ("", "") if name == ALL else (column.strip(), value.strip())


@dataclass(frozen=True)
class Column:
    """Each ticket's value as a code. A code that no value has stands for tickets outside every slice."""

    values: dict[str, int]
    codes: Ints

    @classmethod
    def of(cls, cells: Sequence[str]) -> Self:
        values = {value: code for code, value in enumerate(sorted(set(cells)))}
        return cls(values, np.fromiter(map(values.__getitem__, cells), np.int64, len(cells)))

    def has(self, value: str) -> NDArray[np.bool_]:
        return np.equal(self.codes, self.values.get(value, -1))


def shared_columns(split: Split) -> dict[str, Column]:
    """The columns that are the same for every question. Coding them is the slow step, so it is done once."""
    own = {name: Column.of(cells) for name, cells in split.columns.items() if name not in BUILT_IN}
    return own | {GOLD_SOURCE: Column.of(split.sources)}


def question_columns(
    shared: dict[str, Column], outcomes: Outcomes, several_issues: NDArray[np.bool_]
) -> dict[str, Column]:
    return {name: column for name, column in shared.items() if name != GOLD_SOURCE} | {
        GOLD_LABEL: Column(outcomes.classes, outcomes.truth),
        GOLD_SOURCE: shared[GOLD_SOURCE],
        GOLD_ISSUES: Column({"several": 1}, several_issues.astype(np.int64)),
    }


def slice_rows(question: str, outcomes: Outcomes, columns: dict[str, Column]) -> Iterator[dict[str, Any]]:
    """The counts of `all` and of every slice that has tickets, in one pass over each column."""
    yield whole_row(question, outcomes)
    fates = _fates(outcomes)
    for name, column in columns.items():
        table, weighted = _tables(outcomes, column.codes * _FATES + fates, len(column.values) + 1)
        for value, code in column.values.items():
            if any(table[code]):
                yield _row(question, f"{name}={value}", table[code], weighted and weighted[code])


def whole_row(question: str, outcomes: Outcomes) -> dict[str, Any]:
    table, weighted = _tables(outcomes, _fates(outcomes), 1)
    return _row(question, ALL, table[0], weighted and weighted[0])


def rate(row: Mapping[str, Any], *kinds: str) -> float:
    """The share of a slice's tickets that are of these kinds, weighted if its row is."""
    counts = row.get("weighted") or row
    return float(sum(counts[kind] for kind in kinds) / counts["total"])


def _tables(outcomes: Outcomes, codes: Ints, slices: int) -> tuple[Any, Any]:
    """By slice and fate: the tickets, and if they are weighted, those of the pool that they stand for."""

    def table(weights: Floats | None) -> Any:
        return np.bincount(codes, weights, slices * _FATES).reshape(-1, _FATES).tolist()

    return table(None), None if outcomes.weights is None else table(outcomes.weights)


def _fates(outcomes: Outcomes) -> Ints:
    """Each ticket's kind, with those that fell back set apart by whether the fallback answered."""
    apart = np.where(outcomes.kinds == ABSTAINED, _FALLBACK_ABSTAINED, _FALLBACK_ANSWERED)
    return np.where(outcomes.fell_back, apart, outcomes.kinds)


def _row(question: str, name: str, counts: list[int], weighted: list[float] | None) -> dict[str, Any]:
    row = {"question": question, "slice": name, **_named(counts)}
    return row | {"weighted": _named(weighted)} if weighted else row


def _named(counts: Sequence[float]) -> dict[str, Any]:
    return {
        "total": sum(counts),
        "answered": counts[CORRECT] + counts[WRONG],
        "abstained": counts[ABSTAINED],
        "wrong": counts[WRONG],
        "correct": counts[CORRECT],
        "fallback": counts[_FALLBACK_ANSWERED] + counts[_FALLBACK_ABSTAINED],
        "fallback_answered": counts[_FALLBACK_ANSWERED],
    }

"""A question's costs as a grid small enough to read, and the flagging thresholds that they imply."""

from dataclasses import dataclass

import numpy as np

from evaluation.costs import Costs
from evaluation.plan_fields import label_keys
from labeling.card import Card, Question
from labeling.stats.dirichlet import Floats

MOST_LABELS_APART = 8
MOST_NAMES_IN_A_TITLE = 3


@dataclass(frozen=True)
class Flagging:
    """Answering a label pays once its probability exceeds `threshold` (Elkan 2001, cost-sensitive learning)."""

    miss: float
    false_alarm: float

    @property
    def threshold(self) -> float | None:
        total = self.miss + self.false_alarm
        return self.false_alarm / total if total else None


@dataclass(frozen=True)
class Cell:
    correct: bool  # whether it holds a correct answer, which is free
    wrong: float | None  # the price of its wrong answers, if it holds any
    dear: bool


@dataclass(frozen=True)
class Row:
    title: str
    cells: list[Cell]
    flagging: Flagging | None  # None: out of scope, which is no answer


@dataclass(frozen=True)
class CostGrid:
    costs: Costs
    answers: list[str]
    rows: list[Row]


def flagging(prices: Floats, label: int) -> Flagging:
    """Where a label's mistakes have several prices, the most common stands for them, and the lowest among equals."""

    def usual(mistakes: Floats) -> float:
        values, counts = np.unique(np.delete(mistakes, label), return_counts=True)
        return float(values[counts.argmax()])

    return Flagging(miss=usual(prices[label, :-1]), false_alarm=usual(prices[:, label]))


def cost_grid(costs: Costs, card: Card, question: Question) -> CostGrid:
    """Leaves out the price of the call, which every cell shares."""
    prices = costs.model_copy(update={"call": 0}).prices(card, question)
    groups = _priced_alike(costs, card, question)
    titles = [_title(group, question) for group in groups]

    def cell(truths: list[int], answers: list[int]) -> Cell:
        truth, answer = truths[0], answers[-1]
        wrong = None if truth == answer else float(prices[truth, answer])
        return Cell(truths == answers, wrong, dear=wrong is not None and wrong > costs.wrong)

    rows = [
        Row(title, [cell(truths, answers) for answers in groups], flagging(prices, truths[0]))
        for title, truths in zip(titles, groups, strict=True)
    ]
    out_of_scope = Row("Out of scope", [cell([-1], answers) for answers in groups], None)
    return CostGrid(costs, titles, [*rows, out_of_scope])


def _priced_alike(costs: Costs, card: Card, question: Question) -> list[list[int]]:
    """The labels' positions. On a long card, those that the same rules name share a row and a column."""
    if len(question.labels) <= MOST_LABELS_APART:
        return [[position] for position in range(len(question.labels))]
    named = [set(label_keys(card, question, names)) for rule in costs.rules for names in (rule.truth, rule.answer)]
    groups: dict[tuple[bool, ...], list[int]] = {}
    for position, key in enumerate(question.label_keys):
        groups.setdefault(tuple(key in keys for keys in named), []).append(position)
    return sorted(groups.values(), key=len)


def _title(group: list[int], question: Question) -> str:
    if len(group) <= MOST_NAMES_IN_A_TITLE:
        return ", ".join(question.labels[position].title for position in group)
    return f"{question.labels[group[0]].title} and {len(group) - 1} more"

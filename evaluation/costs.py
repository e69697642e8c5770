"""A plan's costs, and the price that they give every pair of true label and answer."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from pydantic import model_validator

from evaluation.plan_fields import Amount, Labels, label_keys, label_problems
from labeling.card import Card, Question
from labeling.stats.dirichlet import Floats
from workspace.documents import Part


class CostRule(Part):
    truth: Labels = ()
    answer: Labels = ()
    cost: Amount

    @model_validator(mode="after")
    def _names_a_label(self) -> Self:
        if not self.truth and not self.answer:
            raise ValueError("A rule needs a truth, an answer or both. Other mistakes are priced by “wrong”.")
        return self


class Costs(Part):
    """`abstain` and `wrong` have no default, because a forgotten price would make that outcome free."""

    unit: str = ""
    call: Amount = 0
    abstain: Amount
    wrong: Amount
    rules: tuple[CostRule, ...] = ()

    def prices(self, card: Card, question: Question) -> Floats:
        """Rows are true labels and columns are answers, in the card's order.

        The last row is out of scope and the last column is abstaining, which is where NO_LABEL indexes.
        """
        classes = list(question.titles)

        def matching(names: tuple[str, ...]) -> list[bool]:
            keys = set(label_keys(card, question, names))
            return [not keys or key in keys for key in classes]

        prices = np.full((len(classes), len(classes)), self.wrong, dtype=np.float64)
        for rule in reversed(self.rules):
            prices[np.ix_(matching(rule.truth), matching(rule.answer))] = rule.cost
        np.fill_diagonal(prices, 0)
        prices[:, -1] = self.abstain
        return prices + self.call

    def problems(self, card: Card, question: Question) -> Iterator[str]:
        for position, rule in enumerate(self.rules, 1):
            found = list(label_problems(card, question, rule.truth, rule.answer))
            named = set(label_keys(card, question, rule.truth + rule.answer))
            if rule.truth and rule.answer and len(named) == 1:
                found.append("Its truth and answer are the same label, and rules price wrong answers only.")
            yield from (f"Cost rule {position}: {problem}" for problem in found)

"""One set of predictions, made ready to be scored on a split under a plan."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import orjson

from evaluation.examination.gold import Gold
from evaluation.plan import LEAST_COST, Plan
from evaluation.predictions import Predictions
from evaluation.scoring.delivery import Fallback, Thresholds, deliver, fell_back, in_time
from evaluation.scoring.inputs import Answers
from evaluation.scoring.outcomes import VIOLATION, Ints
from evaluation.scoring.thresholds import choose_thresholds
from labeling.card import Card
from labeling.goldset.digest import DEV
from workspace.errors import Invalid, prefixed

NO_INCUMBENT = "The incumbent cannot be compared."


@dataclass(frozen=True)
class Entrant:
    card: Card
    plan: Plan
    keys: list[str]
    answers: Answers
    on_dev: Answers | None
    thresholds: Thresholds
    fallback: Fallback

    @classmethod
    def of(cls, gold: Gold, split: str, plan: Plan, predictions: Predictions, falls_to: Answers | str) -> Self:
        """`falls_to` holds the fallback's answers, or the reason why it has none."""
        answers = predictions.answers_for(gold.splits[split].keys, gold.card)
        return cls._answering(gold, split, plan, predictions, answers, falls_to)

    @classmethod
    def _answering(
        cls, gold: Gold, split: str, plan: Plan, predictions: Predictions, answers: Answers, falls_to: Answers | str
    ) -> Self:
        card, keys, dev = gold.card, gold.splits[split].keys, gold.splits[DEV]
        on_dev = answers if split == DEV else _dev_answers(predictions, dev.keys, card, plan)
        thresholds = choose_thresholds(card, plan, (dev.split, in_time(on_dev, plan)) if on_dev else None)
        return cls(card, plan, keys, answers, on_dev, thresholds, _fallback(plan, falls_to, answers))

    @classmethod
    def incumbent(cls, gold: Gold, split: str, plan: Plan, predictions: Predictions, falls_to: Answers | str) -> Self:
        """Under the candidate's threshold rule. If it states no confidence, its answers stand as they are."""
        with prefixed(NO_INCUMBENT):
            answers = predictions.answers_for(gold.splits[split].keys, gold.card)
            unthresholded: dict[str, object] = {} if answers.confidence else {"threshold": None, "questions": {}}
            own = plan.model_copy(update={"criteria": (), **unthresholded})
            entrant = cls._answering(gold, split, own, predictions, answers, falls_to)
            entrant.delivered  # noqa: B018  # Whatever it lacks is refused here, under its own name.
        return entrant

    @cached_property
    def delivered(self) -> dict[str, Ints]:
        return deliver(self.card, self.plan, self.answers, self.thresholds, self.fallback)

    @cached_property
    def attempt_key(self) -> str:
        """Changes with the tickets, the predictions for them, a threshold or what is delivered, and nothing else."""
        plan, answers = self.plan, self.answers
        by_cost = {q.key for q in self.card.questions if plan.for_question(q).threshold == LEAST_COST}
        cutoffs = {key: LEAST_COST if key in by_cost else each or None for key, each in self.thresholds.items()}
        delivered = self.by_key(self.delivered), fell_back(answers, plan)
        return digest_of(
            [self.keys, self.by_key(answers.labels), answers.confidence, answers.latency_ms, cutoffs, delivered]
        )

    def key_on(self, keys: frozenset[str]) -> str:
        """A digest of what it delivers on those of these tickets that it is scored on."""
        among = np.array([key in keys for key in self.keys])
        return digest_of(self.by_key({question: codes[among] for question, codes in self.delivered.items()}))

    def by_key(self, codes: Mapping[str, Ints]) -> dict[str, list[str]]:
        """A later card may list the same labels in another order."""
        names = {q.key: np.array([*q.label_keys, "", VIOLATION, ""], dtype=object) for q in self.card.questions}
        return {question: names[question][codes[question]].tolist() for question in names}


def digest_of(facts: object) -> str:
    return hashlib.sha256(orjson.dumps(facts, option=orjson.OPT_SORT_KEYS | orjson.OPT_SERIALIZE_NUMPY)).hexdigest()


def _dev_answers(predictions: Predictions, keys: list[str], card: Card, plan: Plan) -> Answers | None:
    """Only fitting needs them. The curves do without."""
    try:
        return predictions.answers_for(keys, card) if keys else None
    except Invalid as refusal:
        if not (fitted := plan.fitted_on_dev):
            return None
        refusal.message = f"The plan tunes {fitted} on dev, so it needs dev predictions too. {refusal.message}"
        raise


def _fallback(plan: Plan, given: Answers | str, answers: Answers) -> Fallback:
    fell = fell_back(answers, plan)
    if not fell.any():
        return None
    if isinstance(given, str):
        raise Invalid(f"The plan falls back to “{plan.falls_back_to.name}”, which cannot answer. {given}")
    return {question: codes[fell] for question, codes in given.labels.items()}

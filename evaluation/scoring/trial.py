"""A quick account of what a baseline does on dev, for whoever is writing it. It has no intervals and no verdict."""

from typing import Any

import numpy as np

from evaluation.baselines.base import Dev
from evaluation.baselines.ladder import Rung
from evaluation.plan import Plan
from evaluation.scoring.inputs import NO_LABEL
from evaluation.scoring.ladder import without_a_call
from evaluation.scoring.outcomes import ABSTAINED, CORRECT, KINDS, WRONG, Ints
from labeling.card import Card


def try_baseline(card: Card, plan: Plan, rung: Rung, dev: Dev) -> dict[str, Any]:
    """{name, reason, questions: [{key, COUNTS, cost, routes: [{name, answer, COUNTS}]}]}.

    COUNTS stands for "correct", "wrong" and "abstained". "reason" says why there are no questions.
    """
    reason = rung.lacks(dev.tickets, dev)
    if not all(entry.is_quick for entry in rung.entries):
        reason = "Too slow to try here. A run on dev shows it."
    questions = []
    for key, routes in ({} if reason else rung.routes(card, dev.tickets, dev)).items():
        question, truth, answers = card.question(key), dev.labels[key], routes.answers
        kinds = np.select([answers == NO_LABEL, answers == truth], [ABSTAINED, CORRECT], WRONG)
        counts = np.zeros((len(routes.names), len(KINDS)), dtype=np.int64)
        np.add.at(counts, (routes.taken, kinds), 1)
        titles = [*(label.title for label in question.labels), None]
        ways = zip(routes.names, routes.codes.tolist(), counts, strict=True)
        costs = without_a_call(plan, card).for_question(question).costs
        questions.append(
            _named(counts.sum(axis=0))
            | {
                "key": key,
                "cost": float(costs.prices(card, question)[truth, answers].mean()) if costs else None,
                "routes": [_named(own) | {"name": name, "answer": titles[code]} for name, code, own in ways],
            }
        )
    return {"name": rung.name, "reason": reason, "questions": questions}


def _named(counts: Ints) -> dict[str, Any]:
    return {"correct": int(counts[CORRECT]), "wrong": int(counts[WRONG]), "abstained": int(counts[ABSTAINED])}

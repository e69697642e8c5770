"""Cards, plans and tickets for the scoring tests."""

from contextlib import contextmanager
from unittest import mock

import numpy as np

from evaluation.plan import Plan
from evaluation.scoring.inputs import NO_LABEL, Answers, Split
from evaluation.scoring.scorecard import score
from evaluation.scoring.scorer import Scorer
from labeling.card import Card
from labeling.stats import dirichlet

BILLING, ACCESS, OUTAGE, HOWTO, SECURITY = range(5)
NONE = NO_LABEL

QUEUE = {
    "key": "queue",
    "labels": [
        "billing",
        {"key": "access", "name": "Account access"},
        "outage",
        {"key": "howto", "aliases": ["how to"]},
        {"key": "security", "name": "Security"},
    ],
}
CARD = Card.from_data({"task": "Route tickets.", "questions": [QUEUE]})
TWO_QUESTIONS = Card.from_data(
    {"task": "Route tickets.", "questions": [QUEUE, {"key": "urgency", "labels": ["low", "high"]}]}
)
COSTS = {
    "unit": "minutes",
    "call": 0.1,
    "abstain": 3,
    "wrong": 6,
    "rules": [
        {"truth": "security", "cost": 120},
        {"truth": "outage", "cost": 60},
        {"answer": ["security", "outage"], "cost": 10},
    ],
}


def numbered_card(labels):
    return Card.from_data({"task": "t", "questions": [{"key": "queue", "labels": [*map(str, range(labels))]}]})


def plan_of(*criteria, **fields):
    return Plan.from_data({"criteria": list(criteria or [{"metric": "coverage", "at_least": 0.5}]), **fields})


def tickets(truth, answer, *, confidence=None, latency=None, columns=None, sources=None, several=None):
    count = len(truth)
    split = Split(
        {"queue": np.array(truth, dtype=np.int64)},
        columns or {},
        sources or ["agreed"] * count,
        {"queue": np.array(several or [False] * count, dtype=bool)},
    )
    answers = Answers(
        {"queue": np.array(answer, dtype=np.int64)},
        {} if confidence is None else {"queue": np.array(confidence, dtype=float)},
        None if latency is None else np.array(latency, dtype=float),
    )
    return split, answers


def counted(cells, **extras):
    """Tickets from {(truth, answer): count}."""
    pairs = np.repeat(list(cells), list(cells.values()), axis=0)
    return tickets(pairs[:, 0], pairs[:, 1], **extras)


@contextmanager
def few_draws():
    """For tests that do not look at simulated intervals closely."""
    with mock.patch.multiple(dirichlet, MOST_DRAWS=200, FEWEST_DRAWS=200):
        yield


def scored(plan, inputs, card=CARD, **options):
    options = {"thresholds": {}, "attempt": 1, "caveats": [], "seed": 1} | options
    with few_draws():
        return score(card, plan, *inputs, **options).as_json()


def measured(metric, inputs, card=CARD, *, costs=None, threshold=None, **qualifiers):
    plan = plan_of({"metric": metric, "at_least": 0, **qualifiers}, costs=costs)
    scorer = Scorer(card, plan, *inputs, thresholds={"queue": threshold}, tail=0.025, seed=1)
    return scorer.measure(plan.criteria[0].quantity(card))

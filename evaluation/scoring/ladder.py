"""Judges the baselines by the plan's criteria, on the tickets that the candidate was judged on."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from evaluation.baselines.ladder import Rung
from evaluation.plan import Plan, QuestionPlan
from evaluation.scoring import attempts
from evaluation.scoring.cost import paid
from evaluation.scoring.inputs import Answers, Incumbent, Split
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.outcomes import Outcomes
from evaluation.scoring.scorer import Scorer
from evaluation.scoring.slices import whole_row
from evaluation.scoring.verdicts import Finding, Verdict, conclude
from evaluation.scoring.wording import ticket_phrase, title
from labeling.card import Card

Json = dict[str, Any]


def without_a_call(plan: Plan, card: Card) -> Plan:
    """A baseline makes no call: it pays for none, misses no deadline, and has no use for the candidate's threshold."""
    prices = {question.key: plan.for_question(question).costs for question in card.questions}
    own = {key: QuestionPlan(costs=costs.model_copy(update={"call": 0})) for key, costs in prices.items() if costs}
    return plan.model_copy(update={"threshold": None, "costs": None, "deadline_ms": None, "questions": own})


def unscored(rung: Rung, reason: str) -> Json:
    return _described(rung) | {"verdict": None, "reason": reason, "criteria": [], "questions": []}


def score_baseline(
    card: Card,
    plan: Plan,
    split: Split,
    rung: Rung,
    answers: Answers,
    *,
    attempt: int | None,
    caveats: Sequence[str],
    seed: int,
    incumbent: Incumbent | None = None,
) -> Json:
    """Plain JSON. "criteria" is as the candidate's, with null for each criterion that is about calls or confidence.

    {name, explanation, verdict, reason, note, digest, criteria,
     questions: [{key, total, answered, abstained, wrong, correct, cost, given: [{label, count}]}]}
    """
    tail = attempts.tail(plan.attempts, attempt)
    scorer = Scorer(
        card, without_a_call(plan, card), split, answers, thresholds={}, tail=tail, seed=seed, incumbent=incumbent
    )
    findings = []
    for criterion in plan.expanded_criteria(card):
        quantity, applies = criterion.quantity(card), not METRICS[criterion.metric].of_calls
        findings.append(
            Finding(criterion, quantity, title(quantity, card), scorer.measure(quantity)) if applies else None
        )
    verdict, reason = Verdict.INCONCLUSIVE, "Every criterion is about calls or confidence, and a baseline has neither."
    if judged := [finding for finding in findings if finding]:
        verdict, reason = conclude(judged, caveats, ticket_phrase(len(split.sources), attempt), "The baseline")
    given = np.array([outcomes.answer for outcomes in scorer.outcomes.values()], dtype="<i8")
    return _described(rung) | {
        "verdict": verdict.value,
        "reason": reason,
        "note": rung.on_dev if attempt is None else "",
        "digest": hashlib.sha256(given.tobytes()).hexdigest(),
        "criteria": [finding and finding.as_json() for finding in findings],
        "questions": [summary(key, outcomes) for key, outcomes in scorer.outcomes.items()],
    }


def summary(question: str, outcomes: Outcomes) -> Json:
    counts = whole_row(question, outcomes)
    given = zip(outcomes.classes, outcomes.predicted[:-1].tolist(), strict=False)
    names = ("total", "answered", "abstained", "wrong", "correct", "weighted")
    return {name: counts[name] for name in names if name in counts} | {
        "key": question,
        "cost": None if outcomes.prices is None else outcomes.mean(paid(outcomes)),
        "given": [{"label": label, "count": count} for label, count in given if count],
    }


def enough(baselines: Sequence[Json], on_dev: bool) -> str | None:
    """The sentence that says that no candidate is needed."""
    passing = [each for each in baselines if each["verdict"] == Verdict.PASS]
    if not passing:
        return None
    names = " and ".join(f"“{each['name']}”" for each in passing)
    meet = f"{names} {'each meet' if passing[1:] else 'meets'} the criteria"
    if None in passing[0]["criteria"]:
        meet += ", leaving aside those about calls or confidence"
    if on_dev:
        return f"A baseline may be enough: on dev, {meet}. Only a run on test decides."
    return f"A baseline is enough: {meet}."


def _described(rung: Rung) -> Json:
    return {"name": rung.name, "explanation": rung.explanation}

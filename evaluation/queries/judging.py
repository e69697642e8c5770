"""Everything that a run finds out, before anything is stored."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import orjson
from django.db.models import QuerySet

from evaluation.looks import Look, numbered
from evaluation.models import PlanVersion, Run
from evaluation.plan import LEAST_COST, Plan
from evaluation.predictions import Predictions
from evaluation.queries.baselines import baseline_inputs
from evaluation.queries.gold_split import GoldSplit, gold_caveats
from evaluation.queries.history import attempt_number, earlier_looks, earlier_test_runs, hindsight
from evaluation.scoring.attempts import risk_warning
from evaluation.scoring.curves import threshold_curve
from evaluation.scoring.delivery import Fallback, deliver, fell_back, in_time
from evaluation.scoring.inputs import Answers
from evaluation.scoring.ladder import enough, score_baseline, unscored
from evaluation.scoring.outcomes import VIOLATION, Ints
from evaluation.scoring.scorecard import SCORER_VERSION, score
from evaluation.scoring.thresholds import choose_thresholds
from labeling.card import Card
from labeling.goldset.digest import DEV, TEST
from labeling.models import GoldSet
from workspace.errors import Invalid

# Fixed, so that nobody can run again in the hope of a luckier draw.
SEED = 0


@dataclass(frozen=True)
class Judged:
    """The fields of a `Run` that are its findings."""

    attempt: int | None
    attempt_key: str
    looks: list[dict[str, Any]]
    fallback_answers: dict[str, list[int]]
    verdict: str
    scorecard: dict[str, Any]


def judged(
    gold: GoldSet, version: PlanVersion, splits: Mapping[str, GoldSplit], split: str, predictions: Predictions
) -> Judged:
    """Beyond `Scorecard.as_json`, the scorecard has "baselines" and "enough" (see `scoring.ladder`), a "curve" for
    each question (see `scoring.curves`), "calls" (how an endpoint was called), and what reproduces the run.
    """
    card, plan, ladder = gold.card.card, version.plan, version.plan.ladder
    keys, scored, dev = splits[split].keys, splits[split].split, splits[DEV].split
    answers = predictions.answers_for(keys, card)
    on_dev = answers if split == DEV else _dev_answers(predictions, splits[DEV].keys, card, plan)
    thresholds = choose_thresholds(card, plan, (dev, in_time(on_dev, plan)) if on_dev else None)

    tickets, learned = baseline_inputs(gold, ladder, split, dev)
    given = {rung.name: rung.lacks(tickets, learned) or rung.answers(card, tickets, learned) for rung in ladder}
    fallback = _fallback(plan, given[plan.falls_back_to.name], answers)

    key = _attempt_key(card, plan, keys, answers, thresholds, fallback)
    attempt, looks, caveats = None, {}, list(gold_caveats(gold, split))
    if split == TEST:
        earlier = earlier_test_runs(gold)
        attempt = attempt_number(earlier, key)
        asked = {rung.name: Look.of(rung, keys, tickets) for rung in ladder}
        looks = _looks(earlier, attempt, asked, given)
        caveats += hindsight(earlier, gold, version)
    scorecard = score(
        card,
        plan,
        scored,
        answers,
        thresholds=thresholds,
        attempt=attempt,
        caveats=caveats,
        seed=SEED,
        fallback=fallback,
    ).as_json()

    baselines = []
    for rung in ladder:
        own, found = looks[rung.name].attempt if rung.name in looks else None, given[rung.name]
        latest = attempt and max(attempt, own or 0)
        if isinstance(found, str):
            baselines.append(unscored(rung, found) | {"attempt": own})
        else:
            row = score_baseline(card, plan, scored, rung, found, attempt=latest, caveats=caveats, seed=SEED)
            baselines.append(row | {"attempt": own})
    for question, section in zip(card.questions, scorecard["questions"], strict=True):
        section["curve"] = on_dev and threshold_curve(card, plan, question, (dev, on_dev), thresholds[question.key])
    scorecard |= {
        "baselines": baselines,
        "enough": enough(baselines, on_dev=split == DEV),
        "risk": risk_warning(plan.attempts, attempt, max((look.attempt or 0 for look in looks.values()), default=0)),
        "calls": predictions.facts,
        "split": split,
        "digests": {"gold_set": gold.digest, "plan": version.digest, "predictions": predictions.digest},
        "seed": SEED,
        "scorer": SCORER_VERSION,
        "ignored": predictions.ignored([*keys, *splits[DEV].keys] if plan.tunes else keys),
    }
    stored = {question: codes.tolist() for question, codes in (fallback or {}).items()}
    return Judged(attempt, key, list(map(asdict, looks.values())), stored, scorecard["verdict"], scorecard)


def _dev_answers(predictions: Predictions, keys: list[str], card: Card, plan: Plan) -> Answers | None:
    """Only tuning needs them. The curves do without."""
    try:
        return predictions.answers_for(keys, card) if keys else None
    except Invalid as refusal:
        if not plan.tunes:
            return None
        refusal.message = f"The plan tunes its threshold on dev, so it needs dev predictions too. {refusal.message}"
        raise


def _looks(
    earlier: QuerySet[Run], attempt: int, asked: dict[str, Look], given: Mapping[str, Answers | str]
) -> dict[str, Look]:
    """The first run registers all of its baselines. Later, one that cannot be scored has not looked."""
    seen, unused = earlier_looks(earlier), attempt_number(earlier)
    if not seen:
        return asked
    names = [name for name in asked if isinstance(given[name], Answers)]
    return dict(zip(names, numbered([asked[name] for name in names], seen, unused + (attempt == unused)), strict=True))


def _fallback(plan: Plan, given: Answers | str, answers: Answers) -> Fallback:
    fell = fell_back(answers, plan)
    if not fell.any():
        return None
    if isinstance(given, str):
        raise Invalid(f"The plan falls back to “{plan.falls_back_to.name}”, which cannot answer. {given}")
    return {question: codes[fell] for question, codes in given.labels.items()}


def _attempt_key(
    card: Card,
    plan: Plan,
    keys: list[str],
    answers: Answers,
    thresholds: Mapping[str, float | None],
    fallback: Fallback,
) -> str:
    """Changes with the tickets, the predictions for them, a threshold or what is delivered, and with nothing else."""

    def by_key(codes: Mapping[str, Ints]) -> dict[str, list[str]]:
        """A later card may list the same labels in another order."""
        names = {q.key: np.array([*q.label_keys, "", VIOLATION, ""], dtype=object) for q in card.questions}
        return {question: names[question][codes[question]].tolist() for question in names}

    by_cost = {q.key for q in card.questions if plan.for_question(q).threshold == LEAST_COST}
    cutoffs = {key: LEAST_COST if key in by_cost else threshold or None for key, threshold in thresholds.items()}
    delivered = by_key(deliver(card, plan, answers, thresholds, fallback)), fell_back(answers, plan)
    facts = [keys, by_key(answers.labels), answers.confidence, answers.latency_ms, cutoffs, delivered]
    return hashlib.sha256(orjson.dumps(facts, option=orjson.OPT_SORT_KEYS | orjson.OPT_SERIALIZE_NUMPY)).hexdigest()

"""Judging a candidate on a gold set under a locked plan."""

import hashlib
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import numpy as np
import orjson

from evaluation.models import Candidate, PlanVersion, Run
from evaluation.plan import Plan
from evaluation.predictions import Predictions, read_predictions
from evaluation.queries.gold_split import gold_caveats, load_splits
from evaluation.queries.history import attempt_number, earlier_test_runs, hindsight
from evaluation.scoring.inputs import Answers
from evaluation.scoring.scorecard import SCORER_VERSION, score
from evaluation.scoring.thresholds import choose_thresholds
from labeling.actions.exporting import put_to_use
from labeling.card import Card
from labeling.goldset.digest import DEV, SPLITS, TEST
from labeling.models import GoldSet
from workspace.access import SUBMITTERS, Actor, account
from workspace.errors import Invalid
from workspace.jobs.claim import Claim
from workspace.jobs.queue import Upload, request_job
from workspace.models import Job
from workspace.text import typed_text

# Fixed, so that nobody can run again in the hope of a luckier draw.
SEED = 0


def request_run(
    actor: Actor, gold: GoldSet, plan: PlanVersion, split: str, predictions: Upload | Candidate, name: str = ""
) -> Job:
    if split not in SPLITS or not gold.facts[split]:
        raise Invalid(f"The gold set “{gold.name}” has no {split} tickets.")
    plan.plan.check(gold.card.card)
    params = {"gold_set": gold.pk, "plan": plan.pk, "split": split, "name": typed_text(name, "a name", 255)}
    if isinstance(predictions, Candidate):
        return request_job(actor, gold.project, SUBMITTERS, Job.Kind.EVALUATE, params | {"candidate": predictions.pk})
    return request_job(actor, gold.project, SUBMITTERS, Job.Kind.EVALUATE, params, predictions)


def evaluate(claim: Claim) -> None:
    project = claim.project
    gold, version = (project.gold_sets.get(pk=claim.params["gold_set"]), project.plans.get(pk=claim.params["plan"]))
    judge(claim, gold, version, claim.params["split"], *_predictions(claim, gold))


def splits_to_answer(gold: GoldSet, plan: Plan, split: str) -> tuple[str, ...]:
    """The splits on which a run needs the candidate's answers."""
    return (DEV, TEST) if split == TEST and plan.tunes and gold.facts[DEV] else (split,)


def judge(claim: Claim, gold: GoldSet, version: PlanVersion, split: str, predictions: Predictions, name: str) -> None:
    """Scores predictions, stores the run and finishes the job."""
    project, card, plan = claim.project, gold.card.card, version.plan
    claim.report("Checking the gold set's digest", 30)
    splits = load_splits(gold)
    used = splits[split].keys
    answers = predictions.answers_for(used, card)
    dev = None
    if plan.tunes and DEV in splits_to_answer(gold, plan, split):
        dev = splits[DEV].split, _dev_answers(predictions, splits[DEV].keys, card)
        used = list({*used, *splits[DEV].keys})
    thresholds = choose_thresholds(card, plan, dev)

    claim.report("Scoring", 70)
    key, attempt = _attempt_key(splits[split].keys, answers, thresholds, card), None
    caveats = list(gold_caveats(gold, split))
    if split == TEST:
        earlier = earlier_test_runs(gold)
        attempt = attempt_number(earlier, key)
        caveats += hindsight(earlier, gold, version)
    scorecard = score(
        card, plan, splits[split].split, answers, thresholds=thresholds, attempt=attempt, caveats=caveats, seed=SEED
    ).as_json()
    scorecard |= {
        "split": split,
        "digests": {"gold_set": gold.digest, "plan": version.digest, "predictions": predictions.digest},
        "seed": SEED,
        "scorer": SCORER_VERSION,
        "ignored": predictions.ignored(used),
    }
    stored = predictions.to_bytes()

    with claim.finishing(SUBMITTERS):
        put_to_use(gold)
        fields = {"name": name, "predictions": stored}
        candidate, new = project.candidates.get_or_create(digest=predictions.digest, defaults=fields)
        inputs: dict[str, Any] = {"gold_set": gold, "plan": version, "candidate": candidate, "split": split}
        run = project.runs.filter(**inputs, scorecard=scorecard).first() or Run.objects.create(
            project=project,
            number=project.runs.count() + 1,
            attempt=attempt,
            attempt_key=key,
            verdict=scorecard["verdict"],
            scorecard=scorecard,
            user=account(claim.actor),
            **inputs,
        )
        notes = [
            *predictions.notes,
            *([] if new else [f"These predictions were already present as “{candidate.name}”."]),
        ]
        claim.finish("scored a candidate", {"run": run.number, "split": split, "verdict": run.verdict, "notes": notes})


def _predictions(claim: Claim, gold: GoldSet) -> tuple[Predictions, str]:
    if "candidate" in claim.params:
        candidate = claim.project.candidates.get(pk=claim.params["candidate"])
        return Predictions.from_bytes(bytes(candidate.predictions)), candidate.name
    data, filename = claim.upload()
    return read_predictions(data, filename, gold.card.card), claim.params["name"] or PurePath(filename).stem


def _dev_answers(predictions: Predictions, keys: list[str], card: Card) -> Answers:
    try:
        return predictions.answers_for(keys, card)
    except Invalid as refusal:
        refusal.message = f"The plan tunes its threshold on dev, so it needs dev predictions too. {refusal.message}"
        raise


def _attempt_key(keys: list[str], answers: Answers, thresholds: Mapping[str, float | None], card: Card) -> str:
    """Changes with the tickets, the predictions for them or a threshold, and with nothing else."""
    cutoffs = {question: threshold or None for question, threshold in thresholds.items()}
    # By key, since a later card may list the same labels in another order.
    written = {
        q.key: np.array([*q.label_keys, ""], dtype=object)[answers.labels[q.key]].tolist() for q in card.questions
    }
    facts = [keys, written, answers.confidence, answers.latency_ms, cutoffs]
    return hashlib.sha256(orjson.dumps(facts, option=orjson.OPT_SORT_KEYS | orjson.OPT_SERIALIZE_NUMPY)).hexdigest()

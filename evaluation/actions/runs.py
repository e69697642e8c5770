"""Judging a candidate on a gold set under a locked plan."""

from pathlib import PurePath
from typing import Any

from evaluation.models import Candidate, PlanVersion, Run
from evaluation.predictions import Predictions, read_predictions
from evaluation.predictions.completion import completed
from evaluation.queries.gold_split import load_splits
from evaluation.queries.judging import judged
from evaluation.scoring.scorecard import unknown_slice_columns
from labeling.actions.exporting import put_to_use
from labeling.goldset.digest import DEV, SPLITS
from labeling.models import GoldSet
from workspace.access import SUBMITTERS, Actor, account
from workspace.errors import Invalid
from workspace.jobs.claim import Claim
from workspace.jobs.queue import Upload, request_job
from workspace.models import Job
from workspace.text import typed_text


def check_run(gold: GoldSet, plan: PlanVersion, split: str) -> None:
    """Refuses what can be refused before any prediction is read or any call is paid for."""
    if split not in SPLITS or not gold.facts[split]:
        raise Invalid(f"The gold set “{gold.name}” has no {split} tickets.")
    plan.plan.check(gold.card.card)
    if plan.plan.tunes and not gold.facts[DEV]:
        raise Invalid(
            f"Tuning the threshold needs dev tickets, and “{gold.name}” has none. "
            "Freeze a set that has some, or give the plan a number as its threshold."
        )
    if unknown := next(unknown_slice_columns(plan.plan, gold.facts["slice_columns"]), None):
        raise Invalid(unknown)
    fallback = plan.plan.falls_back_to
    if fallback.on_dev and not gold.facts[DEV]:
        raise Invalid(f"The plan falls back to “{fallback.name}”, which learns from dev, and “{gold.name}” has no dev.")
    if absent := [name for name in fallback.columns if not gold.project.columns.filter(name=name).exists()]:
        raise Invalid(f"The plan falls back to “{fallback.name}”, and the tickets have no column “{absent[0]}”.")


def request_run(
    actor: Actor,
    gold: GoldSet,
    plan: PlanVersion,
    split: str,
    predictions: Upload | Candidate,
    name: str = "",
    completes: Candidate | None = None,
) -> Job:
    """A file that `completes` a candidate holds only the rows that its stored predictions lack."""
    check_run(gold, plan, split)
    params = {"gold_set": gold.pk, "plan": plan.pk, "split": split, "name": typed_text(name, "a name", 255)}
    if isinstance(predictions, Candidate):
        return request_job(actor, gold.project, SUBMITTERS, Job.Kind.EVALUATE, params | {"candidate": predictions.pk})
    params |= {"completes": completes.pk} if completes else {}
    return request_job(actor, gold.project, SUBMITTERS, Job.Kind.EVALUATE, params, predictions)


def evaluate(claim: Claim) -> None:
    project = claim.project
    gold, version = (project.gold_sets.get(pk=claim.params["gold_set"]), project.plans.get(pk=claim.params["plan"]))
    judge(claim, gold, version, claim.params["split"], *_predictions(claim, gold))


def judge(claim: Claim, gold: GoldSet, version: PlanVersion, split: str, predictions: Predictions, name: str) -> None:
    """Scores predictions, stores the run and finishes the job."""
    project = claim.project
    claim.report("Checking the gold set's digest", 30)
    splits = load_splits(gold)
    claim.report("Scoring the candidate and the baselines", 60)
    found = judged(gold, version, splits, split, predictions)
    stored = predictions.to_bytes()

    with claim.finishing(SUBMITTERS):
        put_to_use(gold)
        fields = {"name": name, "predictions": stored}
        candidate, new = project.candidates.get_or_create(digest=predictions.digest, defaults=fields)
        inputs: dict[str, Any] = {"gold_set": gold, "plan": version, "candidate": candidate, "split": split}
        run = project.runs.filter(**inputs, scorecard=found.scorecard).first() or Run.objects.create(
            project=project, number=project.runs.count() + 1, user=account(claim.actor), **inputs, **vars(found)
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
    uploaded = read_predictions(data, filename, gold.card.card)
    if "completes" in claim.params:
        stored = claim.project.candidates.get(pk=claim.params["completes"]).predictions
        uploaded = completed(Predictions.from_bytes(bytes(stored)), uploaded)
    return uploaded, claim.params["name"] or PurePath(filename).stem

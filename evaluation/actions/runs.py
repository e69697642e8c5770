"""Judging a candidate on a gold set under a locked plan."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from evaluation.actions.attachments import PREDICTIONS, Attachments, as_named, evidence_of, unpacked
from evaluation.examination.examine import Judged
from evaluation.examination.gold import check_fit
from evaluation.examination.submission import TRAINING, Evidence, File, Named, check_evidence
from evaluation.models import Candidate, PlanVersion, Run
from evaluation.predictions import read_predictions
from evaluation.predictions.completion import completed
from evaluation.queries.judging import StoredGold, judged, known_training
from labeling.actions.exporting import put_to_use
from labeling.models import GoldSet
from workspace.access import SUBMITTERS, Actor, account
from workspace.errors import Invalid
from workspace.jobs.claim import Claim
from workspace.jobs.queue import Upload, request_job
from workspace.models import Job, Project
from workspace.text import typed_text

NOTHING_ATTACHED = Attachments()


@dataclass(frozen=True)
class Result:
    """A run that is not stored yet."""

    gold: GoldSet
    plan: PlanVersion
    split: str
    candidate: Named
    incumbent: Named | None
    found: Judged


def check_run(gold: GoldSet, plan: PlanVersion, split: str) -> None:
    """Refuses what can be refused before any prediction is read or any call is paid for."""
    check_fit(plan.plan, gold.card.card, gold.name, gold.facts, gold.facts["slice_columns"], split)
    fallback = plan.plan.falls_back_to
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
    attached: Attachments = NOTHING_ATTACHED,
) -> Job:
    """A file that `completes` a candidate holds only the rows that its stored predictions lack."""
    check_run(gold, plan, split)
    check_evidence(plan.plan, [*attached.given, TRAINING])  # An earlier run may have had the training file.
    params = {"gold_set": gold.pk, "plan": plan.pk, "split": split, "name": typed_text(name, "a name", 255)}
    if isinstance(predictions, Candidate):
        params["candidate"] = predictions.pk
    elif completes:
        params["completes"] = completes.pk
    with attached.packed(None if isinstance(predictions, Candidate) else predictions) as (more, upload):
        return request_job(actor, gold.project, SUBMITTERS, Job.Kind.EVALUATE, params | more, upload)


def evaluate(claim: Claim) -> None:
    project, files = claim.project, unpacked(claim)
    stored, version = project.gold_sets.get(pk=claim.params["gold_set"]), project.plans.get(pk=claim.params["plan"])
    candidate = _candidate(claim, files, stored)
    claim.report("Checking the gold set's digest", 30)
    gold = StoredGold(stored)
    judge(claim, gold, version, claim.params["split"], candidate, evidence_of(claim, files, gold))


def judge(claim: Claim, gold: StoredGold, plan: PlanVersion, split: str, candidate: Named, evidence: Evidence) -> None:
    """Scores predictions, stores the run and finishes the job."""
    claim.report("Scoring the candidate and the baselines", 60)
    result = _result(gold, plan, split, candidate, evidence)
    known = claim.project.candidates.filter(digest=candidate.predictions.digest).values_list("name", flat=True)
    notes = [*candidate.predictions.notes, *(f"These predictions were already present as “{name}”." for name in known)]
    with claim.finishing(SUBMITTERS):
        run = store_run(claim.actor, result)
        claim.finish("scored a candidate", {"run": run.number, "split": split, "verdict": run.verdict, "notes": notes})


def rejudged(run: Run, gold: StoredGold) -> Result:
    """An earlier run's inputs, judged on another version of its gold set."""
    evidence = Evidence(as_named(run.incumbent) if run.incumbent else None, drift=run.scorecard.get("drift"))
    return _result(gold, run.plan, run.split, as_named(run.candidate), evidence)


def _result(gold: StoredGold, plan: PlanVersion, split: str, candidate: Named, evidence: Evidence) -> Result:
    predictions, incumbent = candidate.predictions, evidence.incumbent
    if incumbent:  # Predictions keep the name that they were first given.
        names = gold.stored.project.candidates.filter(digest=incumbent.predictions.digest).values_list(
            "name", flat=True
        )
        incumbent = incumbent._replace(name=names.first() or incumbent.name)
    training = evidence.training or known_training(gold.stored, predictions.digest)
    found = judged(gold, plan, split, predictions, replace(evidence, incumbent=incumbent, training=training))
    return Result(gold.stored, plan, split, candidate, incumbent, found)


def store_run(actor: Actor, result: Result) -> Run:
    """Within a write. A repeat is the run that it repeats."""
    project, found = result.gold.project, result.found
    put_to_use(result.gold)
    inputs: dict[str, Any] = {
        "gold_set": result.gold,
        "plan": result.plan,
        "split": result.split,
        "candidate": _stored(project, result.candidate),
        "incumbent": result.incumbent and _stored(project, result.incumbent),
    }
    return project.runs.filter(**inputs, scorecard=found.scorecard).first() or Run.objects.create(
        project=project, number=project.runs.count() + 1, user=account(actor), **inputs, **vars(found)
    )


def _stored(project: Project, named: Named) -> Candidate:
    fields = {"name": named.name, "predictions": named.predictions.to_bytes}
    return project.candidates.get_or_create(digest=named.predictions.digest, defaults=fields)[0]


def _candidate(claim: Claim, files: Mapping[str, File], gold: GoldSet) -> Named:
    if "candidate" in claim.params:
        return as_named(claim.project.candidates.get(pk=claim.params["candidate"]))
    data, filename = files[PREDICTIONS]
    uploaded = read_predictions(data, filename, gold.card.card)
    if "completes" in claim.params:
        uploaded = completed(as_named(claim.project.candidates.get(pk=claim.params["completes"])).predictions, uploaded)
    return Named(claim.params["name"] or PurePath(filename).stem, uploaded)

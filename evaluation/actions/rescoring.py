"""Judging every earlier candidate again on a new version of the gold set, at the cost of no attempt."""

from collections.abc import Iterator

from evaluation.actions.runs import check_run, rejudged, store_run
from evaluation.models import Run
from evaluation.queries.judging import StoredGold
from evaluation.queries.side_by_side import not_rescored
from labeling.actions.correcting import stage_correction
from labeling.goldset.digest import DEV, TEST
from labeling.models import GoldSet, Round
from labeling.queries.challenges import correction_obstacle, find_challenge
from labeling.queries.gold_versions import difference, earlier_version
from workspace.access import LEADS, Actor, audit, authorize
from workspace.errors import Conflict, Invalid
from workspace.jobs.claim import Claim
from workspace.jobs.queue import request_job
from workspace.models import Job
from workspace.text import typed_text

_NEW_ATTEMPT = "Its tickets, its tuned threshold or its fallback's answers differ here, which takes a new attempt."


def request_correction(actor: Actor, challenge: Round, name: str) -> Job:
    """Freezes the challenge's new version, and rescores on it."""
    authorize(actor, challenge.project, LEADS)
    name = typed_text(name, "a name for the gold set", 80, required=True)
    if obstacle := correction_obstacle(challenge, name):
        raise Conflict(obstacle)
    return request_job(actor, challenge.project, LEADS, Job.Kind.RESCORE, {"challenge": challenge.number, "name": name})


def request_rescoring(actor: Actor, gold: GoldSet) -> Job:
    return request_job(actor, gold.project, LEADS, Job.Kind.RESCORE, {"gold_set": gold.pk})


def rescore(claim: Claim) -> None:
    """A challenge's version and its runs appear together, so that it cannot be frozen to spare an earlier PASS."""
    project, correcting = claim.project, "challenge" in claim.params
    if correcting:
        gold = stage_correction(claim, find_challenge(project, claim.params["challenge"]), claim.params["name"])
    else:
        gold = project.gold_sets.get(pk=claim.params["gold_set"])
    checked, runs, judged, notes = StoredGold(gold), list(_earlier_runs(gold)), [], []
    for done, run in enumerate(runs):
        claim.report(f"Rescoring run {run.number}", 30 + 65 * done // len(runs))
        try:
            check_run(gold, run.plan, run.split)
            result = rejudged(run, checked)
            if run.split == TEST and result.found.attempt != run.attempt:
                raise Conflict(_NEW_ATTEMPT)
            judged.append((run, result))
        except (Invalid, Conflict) as refusal:
            notes.append(f"Run {run.number} (“{run.candidate.name}”) was not rescored. {refusal.message}")
    with claim.finishing(LEADS):
        if correcting:
            gold.save()
            audit(claim.actor, project, "froze a gold set", name=gold.name, version=gold.number, digest=gold.digest)
        changed = sum(store_run(claim.actor, result).verdict != run.verdict for run, result in judged)
        counts = {"rescored": len(judged), "changed": changed, "skipped": len(notes)}
        claim.finish("rescored candidates", {"name": gold.name, "version": gold.number, "notes": notes} | counts)


def _earlier_runs(gold: GoldSet) -> Iterator[Run]:
    """Dev runs are many, so they are left alone unless a dev label has changed."""
    yield from not_rescored(gold, TEST)
    before = earlier_version(gold)
    if before and difference(before, gold)["relabeled"].filter(split=DEV).exists():
        yield from not_rescored(gold, DEV)

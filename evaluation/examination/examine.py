"""Everything that a run finds out, before anything is stored."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from evaluation.examination import designed, groups
from evaluation.examination.caveats import caveats_of
from evaluation.examination.drift import drift, drift_caveat
from evaluation.examination.gold import Gold, SecondRuler, splits_to_answer
from evaluation.examination.lineup import Lineup
from evaluation.examination.numbering import Numbering, number_test_run
from evaluation.examination.past import Past
from evaluation.examination.submission import Evidence, check_evidence
from evaluation.plan import Plan
from evaluation.predictions import Predictions
from evaluation.scoring.attempts import risk_warning
from evaluation.scoring.confidences import fit_temperature
from evaluation.scoring.curves import threshold_curve
from evaluation.scoring.inputs import Answers, Incumbent, Split
from evaluation.scoring.ladder import enough, score_baseline, unscored
from evaluation.scoring.scorecard import SCORER_VERSION, score
from evaluation.scoring.verdicts import Verdict
from labeling.goldset.digest import DEV, SPLITS, TEST

# Fixed, so that nobody can run again in the hope of a luckier draw.
SEED = 0

Json = dict[str, Any]


@dataclass(frozen=True)
class Judged:
    """The fields of a `Run` that are its findings."""

    attempt: int | None
    attempt_key: str
    looks: list[Json]
    fallback_answers: dict[str, list[int]]
    incumbent_answers: dict[str, list[int]]
    training: Json | None
    verdict: str
    scorecard: Json


def examine(gold: Gold, plan: Plan, split: str, predictions: Predictions, evidence: Evidence, past: Past) -> Judged:
    """The scorecard has these keys beyond those of `Scorecard.as_json`, and beyond what reproduces the run:

    baselines, enough   see `scoring.ladder`
    calls               how an endpoint was called
    curve               of each question; see `scoring.curves`
    incumbent           null or {name, thresholds}
    training            null or `Overlap.account`
    drift, groups       null, or see `drift.drift` and `groups.readiness`
    erased              the tickets whose text was erased
    """
    check_evidence(plan, evidence.kinds)
    card, dev = gold.card, gold.splits[DEV]
    if weighting := gold.splits[split].split.weighting:
        designed.check_plan(weighting.design, plan, card)
        incumbent = evidence.incumbent.predictions.digest if evidence.incumbent else None
        designed.check_candidates(weighting.design, predictions.digest, incumbent)
    scored, entered = _scored(gold, plan, split, evidence), Lineup.of(gold, plan, split, predictions, evidence)
    own, other = entered.candidate, entered.incumbent
    if weighting and weighting.basis.get("candidate") == predictions.digest:
        scored = replace(scored, weighting=replace(weighting, made_by=own.answers))
    recent = evidence.recent
    drifted = drift(gold, split, plan, own.answers, own.thresholds, recent) if recent else evidence.drift

    caveats = [*caveats_of(gold, plan, split, scored), *drift_caveat(drifted)]
    numbering, second = Numbering(), None
    if split == TEST:
        numbering, second = number_test_run(past, entered, dev.keys, evidence.training), gold.second_ruler
        caveats += past.hindsight
    shared: Json = {"seed": SEED, "incumbent": Incumbent(other.delivered, other.answers) if other else None}
    scoring = partial(
        score,
        card,
        plan,
        answers=own.answers,
        thresholds=own.thresholds,
        attempt=numbering.for_candidate,
        fallback=own.fallback,
        temperatures=_temperatures(dev.split, own.on_dev),
        blockers=predictions.facts.get("blockers", ()),
        **shared,
    )
    scorecard = _on_both_rulers(lambda **how: scoring(**how).as_json(), scored, caveats, second)

    baselines = []
    for rung, given in entered.baselines:
        if isinstance(given, Answers):
            how = {"rung": rung, "answers": given, "attempt": numbering.for_baseline(rung.name), **shared}
            row = _on_both_rulers(partial(score_baseline, card, plan, **how), scored, caveats, second)
        else:
            row = unscored(rung, given)
        baselines.append(row | {"attempt": numbering.of_look(rung.name)})
    for question, section in zip(card.questions, scorecard["questions"], strict=True):
        threshold = own.thresholds[question.key]
        section["curve"] = own.on_dev and threshold_curve(card, plan, question, (dev.split, own.on_dev), threshold)
    scorecard |= _circumstances(gold, plan, split, predictions, evidence) | {
        "attempt": numbering.attempt,
        "baselines": baselines,
        "enough": enough(baselines, on_dev=split == DEV),
        "risk": risk_warning(plan.attempts, numbering.attempt, numbering.last_look),
        "incumbent": evidence.incumbent and other and {"name": evidence.incumbent.name, "thresholds": other.thresholds},
        "drift": drifted,
    }
    return Judged(
        attempt=numbering.attempt,
        attempt_key=own.attempt_key,
        looks=list(map(asdict, numbering.looks.values())),
        fallback_answers={question: codes.tolist() for question, codes in (own.fallback or {}).items()},
        incumbent_answers={question: codes.tolist() for question, codes in (other.delivered if other else {}).items()},
        training=vars(evidence.training) if evidence.training else None,
        verdict=scorecard["verdict"],
        scorecard=scorecard,
    )


def _circumstances(gold: Gold, plan: Plan, split: str, predictions: Predictions, evidence: Evidence) -> Json:
    """What a scorecard says that no answer bears on."""
    digests = {"gold_set": gold.digest, "plan": plan.digest(), "predictions": predictions.digest}
    needed = [key for name in splits_to_answer(plan, split) for key in gold.splits[name].keys]
    return {
        "calls": predictions.facts,
        "training": evidence.training and evidence.training.account(gold.splits[split].keys),
        "groups": plan.groups and groups.readiness(gold, SPLITS if split == TEST else [DEV], plan.groups),
        "erased": gold.erased(split),
        "split": split,
        "digests": digests | ({"incumbent": evidence.incumbent.predictions.digest} if evidence.incumbent else {}),
        "seed": SEED,
        "scorer": SCORER_VERSION,
        "ignored": predictions.ignored(needed),
    }


def _scored(gold: Gold, plan: Plan, split: str, evidence: Evidence) -> Split:
    part = evidence.training.added_to(gold.splits[split]) if evidence.training else gold.splits[split]
    if plan.stability and "order" in plan.needs:
        return replace(part.split, times=groups.times(gold, split, plan.stability))
    return part.split


def _temperatures(dev: Split, answers: Answers | None) -> dict[str, float | None]:
    return {question: fit_temperature(truth, answers, question) for question, truth in dev.labels.items() if answers}


def _on_both_rulers(scoring: Callable[..., Json], split: Split, caveats: list[str], second: SecondRuler | None) -> Json:
    found = scoring(split=split, caveats=caveats)
    if second and found["verdict"] == Verdict.PASS:
        other = replace(second.split, columns=split.columns, times=split.times, weighting=split.weighting)
        if scoring(split=other, caveats=caveats)["verdict"] != Verdict.PASS:
            return scoring(split=split, caveats=[*caveats, second.caveat])
    return found

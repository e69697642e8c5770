"""Everything that a run finds out, before anything is stored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from evaluation.baselines.base import Dev, Tickets
from evaluation.baselines.ladder import Rung, tickets_for
from evaluation.examination import designed, groups
from evaluation.examination.drift import drift, drift_caveat
from evaluation.examination.entrant import Entrant
from evaluation.examination.gold import Gold, SecondRuler, splits_to_answer
from evaluation.examination.past import Past
from evaluation.examination.submission import Evidence, check_evidence
from evaluation.examination.variants import incumbents_look, variants
from evaluation.looks import Look
from evaluation.plan import Plan
from evaluation.predictions import Predictions
from evaluation.scoring.attempts import risk_warning
from evaluation.scoring.confidences import fit_temperature
from evaluation.scoring.curves import threshold_curve
from evaluation.scoring.inputs import Answers, Incumbent, Split
from evaluation.scoring.ladder import enough, score_baseline, unscored
from evaluation.scoring.scorecard import SCORER_VERSION, score
from evaluation.scoring.slices import TRAINING
from evaluation.scoring.verdicts import Verdict
from labeling.goldset.digest import DEV, SPLITS, TEST
from labeling.traces import LEFT

# Fixed, so that nobody can run again in the hope of a luckier draw.
SEED = 0
_INCUMBENT = ""  # as the name of a look, which no baseline can have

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
    card, ladder, dev = gold.card, plan.ladder, gold.splits[DEV]
    keys, scored = gold.splits[split].keys, _scored(gold, plan, split, evidence)
    if weighting := scored.weighting:
        designed.check_plan(weighting.design, plan, card)
        incumbent = evidence.incumbent.predictions.digest if evidence.incumbent else None
        designed.check_candidates(weighting.design, predictions.digest, incumbent)
    tickets, learned = _baseline_inputs(gold, ladder, split)
    # A comparison scores no baseline, but registers them, or they would use attempts on the next set.
    ladder = [] if weighting and weighting.is_comparison else ladder
    given = {rung.name: rung.lacks(tickets, learned) or rung.answers(card, tickets, learned) for rung in ladder}
    falls_to = given.get(plan.falls_back_to.name, "A comparison set has no baselines.")
    own = Entrant.of(gold, split, plan, predictions, falls_to)
    if weighting and weighting.basis.get("candidate") == predictions.digest:
        scored = replace(scored, weighting=replace(weighting, made_by=own.answers))
    other = evidence.incumbent and Entrant.incumbent(gold, split, plan, evidence.incumbent.predictions, falls_to)
    drifted = (
        drift(gold, split, plan, own.answers, own.thresholds, evidence.recent) if evidence.recent else evidence.drift
    )

    key, attempt, looks = own.attempt_key, None, {}
    caveats = [*gold.caveats(split), *_caveats(gold, plan, split, scored), *drift_caveat(drifted)]
    varied = (
        {look.definition: look for look in variants(own, key, dev.keys, evidence.training)} if split == TEST else {}
    )
    if split == TEST:
        asked = {rung.name: Look.of(rung, keys, tickets) for rung in plan.ladder}
        if other and not past.incumbent_was_tested:
            asked[_INCUMBENT] = incumbents_look(other, past.first_tested)
        attempt = past.attempt(key)
        answering = [_INCUMBENT, *(name for name in given if not isinstance(given[name], str))]
        looks = past.numbered(attempt, asked, answering, varied)
        caveats += past.hindsight

    def latest(*names: str) -> int | None:
        """The attempt whose share of the risk an interval may take."""
        return attempt and max(attempt, *((looks[name].attempt or 0) if name in looks else 0 for name in names))

    second = gold.second_ruler() if split == TEST else None
    shared: Json = {"seed": SEED, "incumbent": Incumbent(other.delivered, other.answers) if other else None}
    scoring = partial(
        score,
        card,
        plan,
        answers=own.answers,
        thresholds=own.thresholds,
        attempt=latest(_INCUMBENT, *varied),
        fallback=own.fallback,
        temperatures=_temperatures(dev.split, own.on_dev),
        blockers=predictions.facts.get("blockers", ()),
        **shared,
    )
    scorecard = _on_both_rulers(lambda **how: scoring(**how).as_json(), scored, caveats, second)

    baselines = []
    for rung in ladder:
        if isinstance(found := given[rung.name], Answers):
            how = {"rung": rung, "answers": found, "attempt": latest(rung.name, _INCUMBENT), **shared}
            row = _on_both_rulers(partial(score_baseline, card, plan, **how), scored, caveats, second)
        else:
            row = unscored(rung, found)
        baselines.append(row | {"attempt": looks[rung.name].attempt if rung.name in looks else None})
    for question, section in zip(card.questions, scorecard["questions"], strict=True):
        threshold = own.thresholds[question.key]
        section["curve"] = own.on_dev and threshold_curve(card, plan, question, (dev.split, own.on_dev), threshold)
    digests = {"gold_set": gold.digest, "plan": plan.digest(), "predictions": predictions.digest}
    scorecard |= {
        "attempt": attempt,
        "baselines": baselines,
        "enough": enough(baselines, on_dev=split == DEV),
        "risk": risk_warning(plan.attempts, attempt, max((look.attempt or 0 for look in looks.values()), default=0)),
        "calls": predictions.facts,
        "incumbent": evidence.incumbent and other and {"name": evidence.incumbent.name, "thresholds": other.thresholds},
        "training": evidence.training and evidence.training.account(keys),
        "drift": drifted,
        "groups": plan.groups and groups.readiness(gold, SPLITS if split == TEST else [DEV], plan.groups),
        "erased": gold.erased(split),
        "split": split,
        "digests": digests | ({"incumbent": evidence.incumbent.predictions.digest} if evidence.incumbent else {}),
        "seed": SEED,
        "scorer": SCORER_VERSION,
        "ignored": predictions.ignored(
            [key for name in splits_to_answer(plan, split) for key in gold.splits[name].keys]
        ),
    }
    return Judged(
        attempt=attempt,
        attempt_key=key,
        looks=list(map(asdict, looks.values())),
        fallback_answers={question: codes.tolist() for question, codes in (own.fallback or {}).items()},
        incumbent_answers={question: codes.tolist() for question, codes in (other.delivered if other else {}).items()},
        training=vars(evidence.training) if evidence.training else None,
        verdict=scorecard["verdict"],
        scorecard=scorecard,
    )


def _scored(gold: Gold, plan: Plan, split: str, evidence: Evidence) -> Split:
    part = evidence.training.added_to(gold.splits[split]) if evidence.training else gold.splits[split]
    if plan.stability and "order" in plan.needs:
        return replace(part.split, times=groups.times(gold, split, plan.stability))
    return part.split


def _temperatures(dev: Split, answers: Answers | None) -> dict[str, float | None]:
    return {question: fit_temperature(truth, answers, question) for question, truth in dev.labels.items() if answers}


def _baseline_inputs(gold: Gold, ladder: Sequence[Rung], split: str) -> tuple[Tickets, Dev]:
    """The tickets to answer, and what may be learned from."""

    def tickets(name: str, readers: Sequence[Rung]) -> Tickets:
        count = len(gold.splits[name].keys)
        return tickets_for(readers, count, partial(gold.texts, name), partial(gold.columns, name))

    asked = tickets(split, ladder)
    learned = asked if split == DEV else tickets(DEV, [rung for rung in ladder if rung.on_dev])
    return asked, Dev(learned, gold.splits[DEV].split.labels)


def _caveats(gold: Gold, plan: Plan, split: str, scored: Split) -> Iterator[str]:
    """Why these tickets cannot show what this plan asks."""
    card = gold.card
    judged = [criterion.question_on(card) for criterion in plan.criteria if criterion.is_about_a_question]
    for question in card.questions:
        if question in judged and not np.ptp(scored.labels[question.key]):
            yield f"Every ticket has the same gold label for “{question.key}”, so a constant answer would be perfect."
    for column in plan.slice_columns:
        if LEFT in gold.splits[split].split.columns.get(column.removeprefix(TRAINING), ()):
            yield f"Erased tickets have left the slices of “{column}”, which a criterion judges."
    if plan.stability and scored.times is not None:
        yield from groups.broken_groups(gold, split, plan.stability)
        yield from groups.unordered(scored.columns[plan.stability.group], scored.times)


def _on_both_rulers(scoring: Callable[..., Json], split: Split, caveats: list[str], second: SecondRuler | None) -> Json:
    found = scoring(split=split, caveats=caveats)
    if second and found["verdict"] == Verdict.PASS:
        other = replace(second.split, columns=split.columns, times=split.times, weighting=split.weighting)
        if scoring(split=other, caveats=caveats)["verdict"] != Verdict.PASS:
            return scoring(split=split, caveats=[*caveats, second.caveat])
    return found

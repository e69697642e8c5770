"""Scores one candidate on one split under one plan."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evaluation.plan import Plan
from evaluation.scoring import attempts, slices
from evaluation.scoring.breakdown import breakdown
from evaluation.scoring.bursts import WARNING, is_bursty
from evaluation.scoring.confidences import unstated
from evaluation.scoring.delivery import Fallback, Thresholds, waits
from evaluation.scoring.inputs import Answers, Incumbent, Split
from evaluation.scoring.leakage import leak_caveats, without_leaks
from evaluation.scoring.metric_kinds import OF_CONFIDENCE
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.outcomes import Outcomes
from evaluation.scoring.scorer import Scorer
from evaluation.scoring.verdicts import Finding, Verdict, conclude
from evaluation.scoring.wording import as_clause, ticket_phrase, title
from labeling.card import Card
from workspace.errors import Invalid, Problem

# Runs record this. Raise it with any change that gives other numbers for the same inputs.
SCORER_VERSION = "3"


@dataclass(frozen=True)
class Scorecard:
    verdict: Verdict
    reason: str
    attempt: int | None
    confidence_level: float
    risk: str | None
    caveats: list[str]
    action: str
    criteria: list[Finding]
    slices: list[dict[str, Any]]
    questions: list[dict[str, Any]]
    delivery: dict[str, Any] | None
    bursts: str | None
    blockers: list[str]
    leakage: dict[str, Any] | None
    design: dict[str, Any] | None

    def as_json(self) -> dict[str, Any]:
        """Plain JSON. Whatever has an order is a list, because PostgreSQL reorders keys.

        MEASURED stands for "value", "low", "high", "reason", "numerator" and "denominator". Where one of the
        first three is null, "reason" says why. "numerator" is null for a metric that is no ratio of counts.

            verdict           PASS, FAIL or INCONCLUSIVE
            reason            one sentence
            attempt           null on dev
            confidence_level  of every interval: 0.95 with one attempt
            risk              a sentence once the planned attempts are used up, else null
            caveats           [sentence]
            action            what the plan says to do on this verdict; may be empty, and always is on dev
            criteria          [{metric, title, question, label, slice, change, relative, unit, at_least, at_most,
                                MEASURED, verdict}] in the plan's order. Of a change, "numerator" counts the
                              tickets on which the two answers differ
            slices            [{question, slice, total, answered, abstained, wrong, correct, fallback,
                                fallback_answered}]; for each question `all`, the ticket columns, gold.label,
                              gold.source and gold.issues. total = answered + abstained + fallback
            delivery          {fallback, deadline_ms, tickets, fell_back, failed}; null for a file without deadline
            bursts            a sentence if slow calls came together, else null
            blockers          [sentence]: what fails the run whatever the criteria say
            leakage           see `leakage.without_leaks`
            design            null, or see `Weighting.account`. Every figure is then weighted and every count
                              raw. A slice adds "weighted", its counts in tickets of the pool, and a cell of the
                              confusion matrix its "share". Of a comparison, only "comparison" describes a question
            questions         [{key, threshold, violations, fallback_wrong,
                                sanity, calibration, comparison: see the modules of those names,
                                metrics: [{metric, title, unit, MEASURED}],
                                labels: [{label, title, support, precision, recall, f1}], each {MEASURED},
                                confusion: [{truth, answer, count}] if count > 0; a null answer abstained,
                                cost: null or {MEASURED, unit, own, of_fallback,
                                               sources: [{label, title, support, per_ticket}]}}]

        The cost's sources come dearest first, and add up to its value. Only the slices set the fallback's
        tickets apart: all else is as delivered. "own" is the mean cost of the tickets that did not fall back.
        """
        criteria = [finding.as_json() for finding in self.criteria]
        return vars(self) | {"verdict": self.verdict.value, "criteria": criteria}


def score(
    card: Card,
    plan: Plan,
    split: Split,
    answers: Answers,
    *,
    thresholds: Thresholds,
    attempt: int | None,
    caveats: Sequence[str],
    seed: int,
    fallback: Fallback = None,
    temperatures: Mapping[str, float | None] | None = None,
    incumbent: Incumbent | None = None,
    blockers: Sequence[str] = (),
) -> Scorecard:
    """`attempt` is None on dev. Any caveat turns a PASS into INCONCLUSIVE, and leaves a FAIL alone."""
    plan.check(card)
    if lacking := [Problem(message) for message in dict.fromkeys(_lacking(card, plan, split, answers, incumbent))]:
        raise Invalid("The plan needs something that this run does not have.", lacking)
    tail = attempts.tail(plan.attempts, attempt)
    scorer = Scorer(
        card,
        plan,
        split,
        answers,
        thresholds=thresholds,
        tail=tail,
        seed=seed,
        fallback=fallback,
        temperatures=temperatures,
        incumbent=incumbent,
    )

    findings = []
    for criterion in plan.expanded_criteria(card):
        quantity = criterion.quantity(card)
        findings.append(Finding(criterion, quantity, title(quantity, card), scorer.measure(quantity)))
    leakage = without_leaks(scorer, findings) if slices.TRAINING_TEXT in split.columns else None
    caveats = [*caveats, *leak_caveats(findings, leakage)]
    verdict, reason = conclude(findings, caveats, ticket_phrase(len(split.sources), attempt), "The candidate")
    if blockers and verdict is not Verdict.FAIL:
        verdict, reason = Verdict.FAIL, f"The candidate fails on a blocker: {as_clause(blockers[0])}."
    calls = next(iter(scorer.outcomes.values()))
    actions = {Verdict.PASS: plan.on_pass, Verdict.INCONCLUSIVE: plan.on_inconclusive, Verdict.FAIL: plan.on_fail}
    return Scorecard(
        verdict=verdict,
        reason=reason,
        attempt=attempt,
        confidence_level=1 - 2 * tail,
        risk=attempts.risk_warning(plan.attempts, attempt),
        caveats=caveats,
        action="" if attempt is None else actions[verdict],
        criteria=findings,
        slices=[
            row
            for key, outcomes in scorer.outcomes.items()
            for row in slices.slice_rows(key, outcomes, {} if scorer.is_comparison else scorer.columns[key])
        ],
        questions=[
            breakdown(scorer, question, thresholds.get(question.key), plan.for_question(question).costs)
            for question in card.questions
        ],
        delivery=_delivery(plan, calls),
        bursts=WARNING if calls.latency_ms is not None and is_bursty(calls.latency_ms, calls.fell_back) else None,
        blockers=list(blockers),
        leakage=leakage,
        design=split.weighting.account() if split.weighting else None,
    )


def _delivery(plan: Plan, calls: Outcomes) -> dict[str, Any] | None:
    if calls.failed is None and not plan.deadline_ms:
        return None
    return {
        "fallback": plan.falls_back_to.name,
        "deadline_ms": plan.deadline_ms,
        "tickets": calls.total,
        "fell_back": int(calls.fell_back.sum()),
        **({"share": calls.mean(calls.fell_back)} if calls.strata else {}),
        "failed": 0 if calls.failed is None else int(calls.failed.sum()),
    }


def _lacking(card: Card, plan: Plan, split: Split, answers: Answers, incumbent: Incumbent | None) -> Iterator[str]:
    needs = plan.needs
    if "latency" in needs or plan.deadline_ms:
        demand = "The plan judges latency" if "latency" in needs else "The plan has a deadline"
        if (latency_ms := waits(answers, plan)) is None:
            yield f"{demand}, and the predictions have no “latency_ms” column."
        elif missing := int(np.isnan(latency_ms).sum()):
            yield f"{demand}, and “latency_ms” is empty for {missing:,} of the tickets."
    elif "deadline" in needs and answers.failed is None:
        yield "The plan judges the fallback share, and without a “deadline_ms” nothing in a file can fall back."
    yield from unknown_slice_columns(plan, split.columns)
    for column in [*plan.slice_columns, *[slices.TRAINING_TEXT] * plan.check_leakage]:
        if column.startswith(slices.TRAINING) and column not in split.columns:
            yield f"The plan needs the column “{column.removeprefix(slices.TRAINING)}” in the training file."
    for criterion in plan.criteria:
        if METRICS[criterion.metric].needs not in OF_CONFIDENCE:
            continue
        compared = incumbent.answers if incumbent and criterion.change else None
        for who, given in (("candidate", answers), ("incumbent", compared)):
            if given and (missing := unstated(given, criterion.quantity(card).question or "")):
                yield f"The plan judges calibration, and the {who} has no confidence for {missing:,} of its answers."


def unknown_slice_columns(plan: Plan, of_tickets: Iterable[str]) -> Iterator[str]:
    own = [name for name in of_tickets if not name.startswith(slices.TRAINING)]
    known = [*own, *slices.BUILT_IN]
    sliced = [name.removeprefix(slices.TRAINING) for name in plan.slice_columns if name != slices.TRAINING_TEXT]
    unknown = [name for name in sliced if name not in known]
    read = [
        *([plan.stability.group, plan.stability.time] if plan.stability else ()),
        plan.groups and plan.groups.column,
    ]
    for column in dict.fromkeys([*unknown, *(name for name in read if name and name not in own)]):
        yield f"The gold set has no slice column “{column}”. It has: {', '.join(known)}."

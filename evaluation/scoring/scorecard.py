"""Scores one candidate on one split under one plan."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evaluation.plan import Plan
from evaluation.scoring import attempts, slices
from evaluation.scoring.breakdown import breakdown
from evaluation.scoring.inputs import Answers, Split
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.scorer import Scorer
from evaluation.scoring.verdicts import Finding, Verdict, conclude
from evaluation.scoring.wording import title
from labeling.card import Card
from workspace.errors import Invalid, Problem

# Runs record this. Raise it with any change that gives other numbers for the same inputs.
SCORER_VERSION = "1"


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
            criteria          [{metric, title, question, label, slice, unit, at_least, at_most, MEASURED,
                                verdict}] in the plan's order
            slices            [{question, slice, total, answered, abstained, wrong, correct}]; for each
                              question `all`, the ticket columns, gold.label, gold.source and gold.issues
            questions         [{key, threshold,
                                metrics: [{metric, title, unit, MEASURED}],
                                labels: [{label, title, support, precision, recall, f1}], each {MEASURED},
                                confusion: [{truth, answer, count}] if count > 0; a null answer abstained,
                                cost: null or {MEASURED, unit,
                                               sources: [{label, title, support, per_ticket}]}}]

        The cost's sources come dearest first, and add up to its value.
        """
        criteria = [finding.as_json() for finding in self.criteria]
        return vars(self) | {"verdict": self.verdict.value, "criteria": criteria}


def score(
    card: Card,
    plan: Plan,
    split: Split,
    answers: Answers,
    *,
    thresholds: Mapping[str, float | None],
    attempt: int | None,
    caveats: Sequence[str],
    seed: int,
) -> Scorecard:
    """`attempt` is None on dev. Any caveat turns a PASS into INCONCLUSIVE, and leaves a FAIL alone."""
    plan.check(card)
    if lacking := [Problem(message) for message in _lacking(plan, split, answers)]:
        raise Invalid("The plan needs something that this run does not have.", lacking)
    tail = attempts.tail(plan.attempts, attempt)
    scorer = Scorer(card, plan, split, answers, thresholds=thresholds, tail=tail, seed=seed)

    findings = []
    for criterion in plan.expanded_criteria(card):
        quantity = criterion.quantity(card)
        findings.append(Finding(criterion, quantity, title(quantity, card), scorer.measure(quantity)))
    count = len(split.sources)
    tickets = f"{count:,} {'dev' if attempt is None else 'test'} ticket{'' if count == 1 else 's'}"
    verdict, reason = conclude(findings, caveats, tickets)
    actions = {Verdict.PASS: plan.on_pass, Verdict.INCONCLUSIVE: plan.on_inconclusive, Verdict.FAIL: plan.on_fail}
    return Scorecard(
        verdict=verdict,
        reason=reason,
        attempt=attempt,
        confidence_level=1 - 2 * tail,
        risk=attempts.risk_warning(plan.attempts, attempt),
        caveats=list(caveats),
        action="" if attempt is None else actions[verdict],
        criteria=findings,
        slices=[
            row
            for key, outcomes in scorer.outcomes.items()
            for row in slices.slice_rows(key, outcomes, scorer.columns[key])
        ],
        questions=[
            breakdown(scorer, question, thresholds.get(question.key), plan.for_question(question).costs)
            for question in card.questions
        ],
    )


def _lacking(plan: Plan, split: Split, answers: Answers) -> Iterator[str]:
    if any(METRICS[criterion.metric].needs == "latency" for criterion in plan.criteria):
        if answers.latency_ms is None:
            yield "The plan judges latency, and the predictions have no “latency_ms” column."
        elif missing := int(np.isnan(answers.latency_ms).sum()):
            yield f"The plan judges latency, and “latency_ms” is empty for {missing:,} of the tickets."
    known = [*split.columns, *slices.BUILT_IN]
    for column in dict.fromkeys(slices.parts(criterion.slice)[0] for criterion in plan.criteria):
        if column and column not in known:
            yield f"The gold set has no slice column “{column}”. It has: {', '.join(known)}."

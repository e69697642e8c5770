"""What a plan needs with every answer. Scoring would refuse too, but only after every call has been paid for."""

from collections.abc import Iterable

from evaluation.endpoints.outcomes import Outcome
from evaluation.plan import LEAST_COST, Plan
from labeling.card import OUT_OF_SCOPE, Card


def unmet_demand(outcomes: Iterable[Outcome], plan: Plan, card: Card) -> str:
    """What the first unusable answer lacks, if there is one. A late answer is never used, so it needs nothing."""
    thresholds = {question.key: plan.for_question(question).threshold for question in card.questions}
    timely = (each for each in outcomes if not plan.deadline_ms or each.latency_ms <= plan.deadline_ms)
    for question, answer in (pair for outcome in timely for pair in outcome.answers.items()):
        if answer.label in (None, OUT_OF_SCOPE):
            continue
        if thresholds[question] == LEAST_COST and not answer.probabilities:
            return "probabilities"
        if thresholds[question] and answer.confidence is None:
            return "a confidence"
    return ""

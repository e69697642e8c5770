"""What a run needs of every answer. Scoring would refuse too, but only after every call has been paid for."""

from collections.abc import Collection

from evaluation.endpoints.outcomes import BAD_PROBABILITIES, Outcome
from evaluation.plan import LEAST_COST, Plan
from labeling.card import OUT_OF_SCOPE, Card


def unmet_demand(outcomes: Collection[Outcome], plan: Plan, card: Card) -> str:
    """Why these answers refuse the run, if they do."""
    if any(outcome.failure == BAD_PROBABILITIES for outcome in outcomes):
        return f"The endpoint {BAD_PROBABILITIES}."
    for question in card.questions:
        answers = [(each.answers[question.key], each.latency_ms) for each in outcomes if each.answers]
        if len({frozenset(answer.probabilities) for answer, _ in answers if answer.probabilities}) > 1:
            return "The endpoint gave probabilities for other labels in one call than in the next."
        labeled = [(answer, ms) for answer, ms in answers if answer.label not in (None, OUT_OF_SCOPE)]
        # A late answer is never used, so a threshold needs nothing of it.
        timely = [answer for answer, ms in labeled if not plan.deadline_ms or ms <= plan.deadline_ms]
        threshold = plan.for_question(question).threshold
        if threshold == LEAST_COST and not all(answer.probabilities for answer in timely):
            return _lacks("probabilities")
        stating = [answer for answer, _ in labeled] if plan.calibrates(card, question) else timely if threshold else []
        if any(answer.confidence is None for answer in stating):
            return _lacks("a confidence")
    return ""


def _lacks(what: str) -> str:
    return f"The plan needs {what} with every answer, and the endpoint answered without."

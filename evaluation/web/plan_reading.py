"""A plan's parts as the templates show them."""

from typing import Any

from evaluation.cost_grid import cost_grid
from evaluation.plan import Plan
from evaluation.scoring.metrics import METRICS
from labeling.card import Card


def criteria_in_words(plan: Plan, card: Card) -> list[dict[str, str]]:
    return [
        {"title": each.title(card), "target": each.target, "explanation": METRICS[each.metric].explanation}
        for each in plan.criteria
    ]


def pricing(plan: Plan, card: Card) -> list[dict[str, Any]]:
    """The threshold and the cost grid that apply to each question."""
    parts = [(question, plan.for_question(question)) for question in card.questions]
    return [
        {
            "question": question.key if len(parts) > 1 else "",
            "threshold": part.threshold,
            "grid": cost_grid(part.costs, card, question) if part.costs else None,
        }
        for question, part in parts
    ]

"""A card as the pages show it, with names in place of keys."""

from typing import Any

from labeling.card import Card


def readable(card: Card) -> dict[str, Any]:
    questions = [
        (
            question,
            [question.titles[key] for key in question.precedence],
            [([question.titles[key] for key in each.between], each.rule) for each in question.tiebreaks],
        )
        for question in card.questions
    ]
    return {"card": card, "questions": questions}

"""Reading what people type into a plan: numbers, lists of one, and names from the card."""

import math
from collections.abc import Iterable, Iterator
from decimal import Decimal
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import BeforeValidator

from labeling.card import OUT_OF_SCOPE, Card, Key, Question, spelling

# Far above any real cost or target, and far below where sums of them overflow.
LARGEST = 10**12


def number(written: Any, percent_allowed: bool = False) -> float:
    """A number that is not negative. A percentage is divided exactly, so that 97% equals 0.97."""
    text = str(written).strip()
    if text.endswith("%") and not percent_allowed:
        raise ValueError("This is not a rate, so it takes no percentage.")
    try:
        value = float(Decimal(text[:-1]) / 100 if text.endswith("%") else Decimal(text))
    except (ArithmeticError, ValueError):
        value = math.nan
    if math.isnan(value):
        like = "97% or 99.5%" if text.endswith("%") else "0.97 or 1500"
        raise ValueError(f"“{text}” is not a number. Write it like {like}.")
    if not 0 <= value <= LARGEST:
        raise ValueError("This cannot be negative." if value < 0 else "This number is too large.")
    return abs(value)


def _listed(written: Any) -> Any:
    items = [written] if isinstance(written, str) else written
    return [item for item in items if item != ""] if isinstance(items, list | tuple) else items


Amount = Annotated[float, BeforeValidator(lambda written: number(written))]
Labels = Annotated[tuple[Key, ...], BeforeValidator(_listed)]


def suggestion(written: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing when no name is near."""
    names = {spelling(name): name for name in known}
    nearest = get_close_matches(spelling(written), names, n=1)
    return f" Did you mean “{names[nearest[0]]}”?" if nearest else ""


def find_question(card: Card, written: str) -> Question | None:
    return next((each for each in card.questions if spelling(each.key) == spelling(written)), None)


def unknown_question(card: Card, written: str) -> str:
    keys = ", ".join(question.key for question in card.questions)
    return f"The card has no question “{written}”. It has: {keys}."


def label_keys(card: Card, question: Question, written: Iterable[str]) -> list[str]:
    """A name that the card lacks is kept, because an earlier plan may name a label that was removed."""
    known = card.spellings(question)
    return [known.get(spelling(name), spelling(name)) for name in written]


def label_problems(
    card: Card, question: Question, labels: Iterable[str], wrong_answers: Iterable[str]
) -> Iterator[str]:
    known = card.spellings(question)
    abstaining = {spelling(word) for word in card.abstention.aliases}
    abstaining |= {word for word, key in known.items() if key == OUT_OF_SCOPE}
    names = list(labels)
    for name in wrong_answers:
        if spelling(name) in abstaining:
            yield f"Answering “{name}” is abstaining, which is never a wrong answer."
        else:
            names.append(name)
    for name in names:
        if spelling(name) not in known:
            yield f"“{name}” is not a label of “{question.key}”.{suggestion(name, question.titles)}"

"""Reading what people type into a plan: numbers, lists of one, and names from the card."""

import math
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainSerializer

from evaluation.scoring.wording import duration
from labeling.card import OUT_OF_SCOPE, Card, Key, Question, spelling

# Far above any real cost or target, and far below where sums of them overflow.
LARGEST = 10**12
_UNITS = {1: "s sec secs second seconds", 60: "m min mins minute minutes", 3600: "h hour hours", 86_400: "d day days"}
_SECONDS = {name: size for size, names in _UNITS.items() for name in names.split()}


def number(written: Any, percent_allowed: bool = False, signed: bool = False) -> float:
    """A percentage is divided exactly, so that 97% equals 0.97."""
    text = str(written).strip().replace("−", "-").replace("–", "-")
    if text.endswith("%") and not percent_allowed:
        raise ValueError("This is not a rate, so it takes no percentage.")
    try:
        value = float(Decimal(text[:-1]) / 100 if text.endswith("%") else Decimal(text))
    except (ArithmeticError, ValueError):
        value = math.nan
    if math.isnan(value):
        like = "97% or 99.5%" if text.endswith("%") else "0.97 or 1500"
        raise ValueError(f"“{text}” is not a number. Write it like {like}.")
    if value < 0 and not signed:
        raise ValueError("This cannot be negative.")
    if abs(value) > LARGEST:
        raise ValueError("This number is too large.")
    return value or 0.0  # not -0.0


def rate(written: Any, signed: bool = False) -> float:
    value = number(written, percent_allowed=True, signed=signed)
    if abs(value) <= 1:
        return value
    if "%" in str(written):
        raise ValueError(f"A rate lies between {'-100%' if signed else '0%'} and 100%.")
    hint = f" Write {value / 100:g} or {value:g}%." if abs(value) <= 100 else ""
    raise ValueError(f"A rate lies between {-signed} and 1.{hint}")


def _seconds(written: Any) -> float:
    found = re.fullmatch(r"([\d.]+) *([a-z]+)", str(written).strip().lower())
    if not found or found[2] not in _SECONDS:
        raise ValueError(f"“{written}” is not a duration. Write it like 90s, 2m, 1h or 3d.")
    return number(found[1]) * _SECONDS[found[2]]


def _listed(written: Any) -> Any:
    items = [written] if isinstance(written, str) else written
    return [item for item in items if item != ""] if isinstance(items, list | tuple) else items


Amount = Annotated[float, BeforeValidator(lambda written: number(written))]
Share = Annotated[float, BeforeValidator(lambda written: rate(written))]
Duration = Annotated[float, BeforeValidator(_seconds), PlainSerializer(duration)]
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

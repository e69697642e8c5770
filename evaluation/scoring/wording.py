"""Quantities and their values in words."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from evaluation.scoring.measurement import ALL, Quantity
from evaluation.scoring.metrics import METRICS, Unit
from labeling.card import Card
from workspace.text import counted

ENDS = ("value", "low", "high")

_ALL_DIGITS = 12
_DECIMALS = {"rate": 1, "cost": 2, "ms": 0, "count": 0}
_SUFFIXES = {"rate": "%", "ms": " ms"}


def title(quantity: Quantity, card: Card) -> str:
    """For example “Routed recall of Security where channel=chat”."""
    titles = next((each.titles for each in card.questions if each.key == quantity.question), {})

    def named(*keys: str) -> str:
        return ", ".join(titles.get(key, key) for key in keys)

    phrases = {
        "of {}": named(quantity.label),
        "without {}": named(*quantity.exclude),
        "for {}": quantity.question if len(card.questions) > 1 else "",
        "where {}": "" if quantity.slice == ALL else quantity.slice,
    }
    qualifiers = [phrase.format(words) for phrase, words in phrases.items() if words]
    subject = _mistake(named(quantity.truth), named(quantity.answer)) or METRICS[quantity.metric].title
    return " ".join([subject, *qualifiers])


def _mistake(truth: str, answer: str) -> str:
    if truth and answer:
        return f"Number of {truth} tickets answered as {answer}"
    if answer:
        return f"Number of tickets wrongly answered as {answer}"
    return f"Number of wrong answers on {truth} tickets" if truth else ""


def amount(value: float, metric: str, digits: int = 4) -> str:
    """To so many significant digits and without trailing zeros, as a price, a target or a mark on an axis is."""
    unit = METRICS[metric].unit
    scaled = _scaled(value, unit)
    shown = Decimal(f"{scaled:.{max(0, digits - 1 - scaled.adjusted())}f}")
    return f"{shown.normalize():,f}{_SUFFIXES.get(unit, '')}"


def rounded(value: float, metric: str, *targets: float | None) -> str:
    """A measured figure. It gets more than its unit's decimals where it would be rounded onto or past a target."""
    unit = METRICS[metric].unit
    scaled, places = _scaled(value, unit), _DECIMALS[unit]
    if scaled and unit in ("cost", "ms"):
        places = max(places, 1 - scaled.adjusted())  # two significant digits
    marks = [_scaled(mark, unit) for mark in (*targets, *((0, 1) if unit == "rate" else ())) if mark is not None]
    while any(Decimal(f"{scaled:.{places}f}").compare(mark) != scaled.compare(mark) for mark in marks):
        places += 1
    return f"{scaled:,.{places}f}{_SUFFIXES.get(unit, '')}"


def written_ends(measured: Mapping[str, Any], metric: str) -> dict[str, str]:
    """Those of "value", "low" and "high" that a measurement has, told apart from its criterion's targets if any."""
    targets = measured.get("at_least"), measured.get("at_most")
    return {end: rounded(measured[end], metric, *targets) for end in ENDS if measured[end] is not None}


def _scaled(value: float, unit: Unit) -> Decimal:
    """Without the noise in a float's last digits."""
    return Decimal(f"{value:.{_ALL_DIGITS}g}").scaleb(2 if unit == "rate" else 0)


def target(at_least: float | None, at_most: float | None, metric: str) -> str:
    ends = {"at least": at_least, "at most": at_most}
    return " and ".join(f"{words} {amount(end, metric, _ALL_DIGITS)}" for words, end in ends.items() if end is not None)


def level(confidence: float) -> str:
    return amount(confidence, "coverage")


def cutoff(threshold: float) -> str:
    """Exact enough to be copied into whatever serves the candidate."""
    return f"{threshold:.6g}"


def ticket_phrase(count: int, attempt: int | None) -> str:
    return counted(count, "dev ticket" if attempt is None else "test ticket")


def as_clause(sentence: str) -> str:
    """A sentence or a title, to go inside another sentence. “F1” keeps its capital."""
    text = sentence.strip().removesuffix(".")
    return text[:1].lower() + text[1:] if text[1:2].islower() or text[1:2] == " " else text

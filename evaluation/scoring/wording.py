"""Quantities and their values in words."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from evaluation.scoring.measurement import ALL, Quantity
from evaluation.scoring.metrics import METRICS
from labeling.card import Card
from workspace.text import counted

ENDS = ("value", "low", "high")

_ALL_DIGITS = 12
_DECIMALS = {"rate": 1, "points": 1, "cost": 2, "score": 3, "ms": 0, "count": 0}
_SUFFIXES = {"rate": "%", "points": " points", "ms": " ms"}
_SECONDS = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}


def title(quantity: Quantity, card: Card) -> str:
    """For example “Routed recall of Security where channel=chat”."""
    titles = next((each.titles for each in card.questions if each.key == quantity.question), {})

    def named(*keys: str) -> str:
        return ", ".join(titles.get(key, key) for key in keys)

    phrases = {
        "of {}": named(quantity.label),
        "without {}": named(*quantity.exclude),
        "({} or more)" if quantity.metric == "long_blocks" else "(under {})": duration(quantity.duration),
        "after merging blocks under {}": duration(quantity.merge),
        "for {}": quantity.question if len(card.questions) > 1 else "",
        "where {}": "" if quantity.slice == ALL else quantity.slice,
    }
    qualifiers = [phrase.format(words) for phrase, words in phrases.items() if words]
    subject = _mistake(named(quantity.truth), named(quantity.answer)) or METRICS[quantity.metric].title
    if quantity.change:
        subject = f"{'Relative change' if quantity.relative else 'Change'} in {as_clause(subject)}"
    return " ".join([subject, *qualifiers])


def duration(seconds: float) -> str:
    """In the largest unit that it fills exactly. Nothing for 0."""
    name = next((name for name, size in _SECONDS.items() if seconds % size == 0), "second")
    number = seconds / _SECONDS[name]
    return f"{number:.12g} {name}{'s' * (number != 1)}" if seconds else ""


def _mistake(truth: str, answer: str) -> str:
    if truth and answer:
        return f"Number of {truth} tickets answered as {answer}"
    if answer:
        return f"Number of tickets wrongly answered as {answer}"
    return f"Number of wrong answers on {truth} tickets" if truth else ""


def amount(value: float, metric: str, digits: int = 4, **change: bool) -> str:
    """To so many significant digits and without trailing zeros, as a price, a target or a mark on an axis is."""
    unit = _unit(metric, **change)
    scaled = _scaled(value, unit)
    shown = Decimal(f"{scaled:.{max(0, digits - 1 - scaled.adjusted())}f}")
    return _written(f"{shown.normalize():,f}", value, unit, **change)


def rounded(value: float, metric: str, *targets: float | None, **change: bool) -> str:
    """A measured figure. It gets more than its unit's decimals where it would be rounded onto or past a target."""
    unit = _unit(metric, **change)
    scaled, places = _scaled(value, unit), _DECIMALS[unit]
    if scaled and unit in ("cost", "ms"):
        places = max(places, 1 - scaled.adjusted())  # two significant digits
    edges = {"rate": (0, 1), "points": (0,)}.get(unit, ())
    marks = [_scaled(mark, unit) for mark in (*targets, *edges) if mark is not None]
    while any(Decimal(f"{scaled:.{places}f}").compare(mark) != scaled.compare(mark) for mark in marks):
        places += 1
    return _written(f"{scaled:,.{places}f}", value, unit, **change)


def change_of(asked: Mapping[str, Any]) -> dict[str, bool]:
    """Whether a criterion is about a change, as the functions here take it."""
    return {name: True for name in ("change", "relative") if asked.get(name)}


def written_ends(measured: Mapping[str, Any], metric: str) -> dict[str, str]:
    """Those of "value", "low" and "high" that a measurement has, told apart from its criterion's targets if any."""
    targets, change = (measured.get("at_least"), measured.get("at_most")), change_of(measured)
    return {end: rounded(measured[end], metric, *targets, **change) for end in ENDS if measured[end] is not None}


def _unit(metric: str, change: bool = False, relative: bool = False) -> str:
    unit = METRICS[metric].unit
    return "rate" if relative else "points" if change and unit == "rate" else unit


def _scaled(value: float, unit: str) -> Decimal:
    """Without the noise in a float's last digits."""
    return Decimal(f"{value:.{_ALL_DIGITS}g}").scaleb(2 if unit in ("rate", "points") else 0)


def _written(digits: str, value: float, unit: str, change: bool = False, relative: bool = False) -> str:
    sign = "−" if value < 0 else "+" if change and value else ""
    suffix = " point" if unit == "points" and digits.lstrip("-") == "1" else _SUFFIXES.get(unit, "")
    return f"{sign}{digits.lstrip('-')}{suffix}"


def target(at_least: float | None, at_most: float | None, metric: str, **change: bool) -> str:
    ends = {"at least": at_least, "at most": at_most}
    given = ((words, end) for words, end in ends.items() if end is not None)
    return " and ".join(f"{words} {amount(end, metric, _ALL_DIGITS, **change)}" for words, end in given)


def required(criterion: Mapping[str, Any]) -> str:
    """The target of a scorecard's criterion."""
    return target(criterion["at_least"], criterion["at_most"], criterion["metric"], **change_of(criterion))


def level(confidence: float) -> str:
    return amount(confidence, "coverage")


def cutoff(threshold: float) -> str:
    """Exact enough to be copied into whatever serves the candidate."""
    return f"{threshold:.6g}"


def ticket_phrase(count: int, attempt: int | None) -> str:
    return counted(count, "dev ticket" if attempt is None else "test ticket")


def as_clause(sentence: str) -> str:
    """A sentence or a title, to go inside another sentence. “F1” and “Brier” keep their capitals."""
    text = sentence.strip().removesuffix(".")
    if text.startswith("Brier"):
        return text
    return text[:1].lower() + text[1:] if text[1:2].islower() or text[1:2] == " " else text

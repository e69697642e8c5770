"""A column of dates. Whether the day or the month comes first is settled for the column as a whole."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from workspace.errors import Invalid, Problem
from workspace.tables.faults import quoted

DAY_FIRST, MONTH_FIRST = DATE_ORDERS = ("day-first", "month-first")

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:size]: n for n, name in enumerate(_MONTHS.split(), 1) for size in (3, 4, 9)}
_FILLER = re.compile(r"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|at|of)\b|(?<=\d)(?:st|nd|rd|th|t$)")
# Abbreviations with several meanings, such as CST and IST, are left out on purpose.
_ZONE_HOURS = {"": 0, "z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "est": -5, "edt": -4, "pst": -8, "pdt": -7}
_CLOCK = re.compile(
    r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*(?:([ap])\.?m\.?)?\s*([a-z]*)\s*(?:([+-])(\d\d?):?(\d\d)?)?"
)
_NUMBER = re.compile(r"(\d{5}|\d{10}|\d{13})(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


def read_dates(cells: Sequence[str], rows: Sequence[int], order: str) -> list[datetime | None]:
    """In UTC, which a time without a zone is taken to be. None where a cell is empty or is no date."""
    if order and order not in DATE_ORDERS:
        raise Invalid(f"The date order is {DAY_FIRST} or {MONTH_FIRST}, not {quoted(order)}.")
    dates = list(map(_iso, cells))
    others = [index for index, date in enumerate(dates) if date is None and cells[index]]
    written = _in_one_order([cells[index] for index in others], [rows[index] for index in others], order)
    for index, date in zip(others, written, strict=True):
        dates[index] = date
    return dates


def _in_one_order(cells: list[str], rows: list[int], order: str) -> list[datetime | None]:
    readings = {each: [_written(cell, each) for cell in cells] for each in DATE_ORDERS}
    differing = [index for index, (a, b) in enumerate(zip(*readings.values(), strict=True)) if a != b]
    # The cells that can be read in this order alone.
    telling = {
        each: [index for index in differing if readings[other][index] is None]
        for each, other in (DATE_ORDERS, DATE_ORDERS[::-1])
    }
    shown = [each for each in DATE_ORDERS if telling[each]]
    if order and shown and order not in shown:
        index = telling[shown[0]][0]
        raise _ask_order(f"The dates are not {order}", f"{quoted(cells[index])} is {shown[0]}.", rows[index])
    if not order and len(shown) != 1:
        fit = "mix" if shown else "fit both"
        for index in differing:
            if readings[DAY_FIRST][index] and readings[MONTH_FIRST][index]:
                cause = f"{quoted(cells[index])} can be read in two ways."
                raise _ask_order(f"The dates {fit} {DAY_FIRST} and {MONTH_FIRST}", cause, rows[index])
    return readings[order or max(DATE_ORDERS, key=lambda each: len(telling[each]))]


def _ask_order(doubt: str, cause: str, row: int) -> Invalid:
    options = f"--date-order {DAY_FIRST} or --date-order {MONTH_FIRST}"
    return Invalid(f"{doubt}. Choose the date order ({options}).", [Problem(cause, row)], ask="date_order")


def _iso(cell: str) -> datetime | None:
    if cell[4:5] != "-" and len(cell) != 8:  # Python would take the start of a Unix time for a date.
        return None
    try:
        date = datetime.fromisoformat(cell)
        if date.tzinfo:
            return date.astimezone(UTC)
        return datetime.combine(date, date.time(), UTC)  # Quicker than `replace`.
    except (ValueError, OverflowError):
        return None


def _written(cell: str, order: str) -> datetime | None:
    if len(cell) > 80:
        return None
    colon = cell.find(":")
    try:
        if colon < 0:
            return _from_number(cell) if _NUMBER.fullmatch(cell) else _day(cell, order)
        split = colon - 2 if cell[colon - 2].isdigit() else colon - 1
        return _day(cell[:split], order) + _since_midnight(cell[split:])
    except (ValueError, OverflowError):
        return None


def _from_number(cell: str) -> datetime:
    """A spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    value = float(cell.replace(",", "."))
    if value < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(value * 86_400))
    return datetime.fromtimestamp(value if value < 1e10 else value / 1000, UTC)


@lru_cache(maxsize=16_384)
def _day(text: str, order: str) -> datetime:
    parts = re.findall(r"\d+|[^\W\d]+", _FILLER.sub(" ", text.lower()))
    first, second, _ = parts
    if len(first) == 4 and first.isdigit():
        year, month, day = parts
    elif first in _MONTH_NUMBERS or (second not in _MONTH_NUMBERS and order == MONTH_FIRST):
        month, day, year = parts
    else:
        day, month, year = parts
    if len(year) not in (2, 4):
        raise ValueError(text)
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    return datetime(century + int(year), _MONTH_NUMBERS.get(month) or int(month), int(day), tzinfo=UTC)


@lru_cache(maxsize=16_384)
def _since_midnight(text: str) -> timedelta:
    """The time of day, less the zone's offset."""
    match = _CLOCK.fullmatch(text.lower())
    if not match or match[5] not in _ZONE_HOURS:
        raise ValueError(text)
    hour, minute, second = int(match[1]), int(match[2]), float(match[3] or 0)
    if hour > (12 if match[4] else 23) or minute > 59 or second >= 61:
        raise ValueError(text)
    if match[4]:
        hour = hour % 12 + (12 if match[4] == "p" else 0)
    offset = (int(match[7] or 0) * 60 + int(match[8] or 0)) * (-1 if match[6] == "-" else 1)
    return timedelta(0, (hour - _ZONE_HOURS[match[5]]) * 3600 + (minute - offset) * 60 + second)

"""Numbers as spreadsheets write them. A ValueError gives the cause, worded to follow the cell."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

_PLAIN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?")
_GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+") for mark in ",."}

# A softmax in single precision can land just above 1.
_ROUNDING = 1e-6


def parse_share(cell: str) -> float:
    """A number from 0 to 1, such as `0.87`, `0,87` or `87%`."""
    text = _compact(cell).replace(",", ".")
    value = _plain(text.removesuffix("%"))
    if text.endswith("%"):
        value = float(f"{value / 100:.15g}")  # So that 8.7% is the very number that 0.087 is.
    elif 1 + _ROUNDING < value <= 100:
        raise ValueError(f"is not between 0 and 1. If it is a percentage, write {value:g}% or {value / 100:g}")
    if not 0 <= value <= 1 + _ROUNDING:
        raise ValueError("is not between 0 and 1")
    return min(value, 1.0)


def _decimal_mark(cells: Iterable[str]) -> str:
    """The mark that these numbers show to be their decimal one, or "" if it shows none."""
    marks = set()
    for text in map(_without_unit, set(cells)):
        mark = max(",.", key=text.rfind)
        if mark in text and not _GROUPED[mark].fullmatch(text):
            marks.add(mark)
    return marks.pop() if len(marks) == 1 else ""


def may_group_with_points(cells: Sequence[str]) -> bool:
    """Whether every point could mark thousands, as in 120, 95 and 1.340."""
    return any("." in cell for cell in cells) and all(
        _GROUPED["."].fullmatch(_without_unit(c)) for c in cells if "." in c
    )


def latency_mark(cells: Sequence[str], shares: Iterable[str]) -> str:
    """The column's decimal mark, or else the one that the file's other numbers use."""
    if mark := _decimal_mark(cells) or _decimal_mark(shares):
        return mark
    # Three decimals on every value are how programs print them. Beside whole numbers, they are in doubt.
    return "." if all("." in cell for cell in cells if cell) else ""


def parse_milliseconds(cell: str, mark: str) -> float:
    text = _without_unit(cell)
    for sign, name in ((",", "comma"), (".", "point")):
        if not mark and _GROUPED[sign].fullmatch(text):
            raise ValueError(f"could have a decimal {name} or a thousands {name}. Write it as 1234 or 1.2340")
    mark = mark or max(".,", key=text.rfind)
    other = "," if mark == "." else "."
    whole, point, fraction = text.partition(mark)
    if _GROUPED[other].fullmatch(whole):
        whole = whole.replace(other, "")
    value = _plain(f"{whole}.{fraction}" if point else whole)
    if value < 0:
        raise ValueError("is negative")
    return value


def _compact(cell: str) -> str:
    return "".join(unicodedata.normalize("NFKC", cell).lower().split())


def _without_unit(cell: str) -> str:
    return _compact(cell).removesuffix("ms")


def _plain(text: str) -> float:
    if len(text) > 400 or not _PLAIN.fullmatch(text) or not math.isfinite(float(text)):
        raise ValueError("is not a number")
    return float(text)

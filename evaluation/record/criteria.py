"""Criteria as a table of a record."""

from collections.abc import Sequence

from evaluation.record.parts import NONE, Json, section
from evaluation.scoring.wording import ENDS, level, required, written_ends
from workspace.text import counted

_OF_BLOCKS = ("long_blocks", "short_blocks")


def criteria_section(title: str, scorecard: Json, criteria: Sequence[Json], notes: Sequence[str]) -> Json:
    head = ["Criterion", "Must be", "Measured", "Count", interval_title(scorecard), "Verdict"]
    return section(title, head=head, rows=list(map(_criterion, criteria)), notes=notes)


def interval_title(scorecard: Json) -> str:
    return f"{level(scorecard['confidence_level'])} interval"


def interval(low: str | None, high: str | None) -> str:
    return f"{low or 'no bound'} to {high or 'no bound'}" if low or high else NONE


def _criterion(found: Json) -> list[str]:
    value, low, high = map(written_ends(found, found["metric"]).get, ENDS)
    return [found["title"], required(found), value or NONE, _count(found), interval(low, high), found["verdict"]]


def _count(found: Json) -> str:
    part, whole = found["numerator"], found["denominator"]
    if whole is None:
        return "withheld"
    if part is None:
        return counted(whole, "block" if found["metric"] in _OF_BLOCKS else "ticket")
    return f"{part:,} of {whole:,}{' differ' if found.get('change') else ''}"

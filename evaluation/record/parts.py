"""The one shape that every section of a record has."""

from collections.abc import Mapping, Sequence
from typing import Any

Json = dict[str, Any]

NONE = "–"


def section(
    title: str,
    *,
    facts: Mapping[str, str] | None = None,
    head: Sequence[str] = (),
    rows: Sequence[Sequence[str]] = (),
    notes: Sequence[str | None] = (),
) -> Json:
    """Each part is optional, and they are shown in this order. Empty facts and notes are dropped."""
    return {
        "title": title,
        "facts": [[name, value] for name, value in (facts or {}).items() if value],
        "head": list(head),
        "rows": [list(row) for row in rows],
        "notes": [note for note in notes if note],
    }

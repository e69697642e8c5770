"""Recognising column names, and the row that holds them."""

import re
from collections.abc import Iterable, Sequence

# How far down a header may stand, below titles and export details.
HEADER_SEARCH_ROWS = 30

_SEPARATORS = re.compile(r"[\s_.()\-]+")


def heading(name: str) -> str:
    """The form in which headers are compared: `Latency (ms)` is `latency_ms`."""
    return _SEPARATORS.sub("_", name.casefold()).strip("_") or name.strip()


class Expected:
    """The headers that a kind of file may have."""

    def __init__(self, names: Iterable[str]) -> None:
        self._headings = {heading(name) for name in names if name}

    def count(self, cells: Iterable[str]) -> int:
        return len(self._headings.intersection(heading(cell[:300]) for cell in cells))

    def locate(self, top: Sequence[Sequence[str]]) -> int:
        """Which of a file's first rows is its header: the first with the most expected names."""
        counts = [self.count(row) for row in top]
        if any(counts):
            return counts.index(max(counts))
        widths = [sum(1 for cell in row if cell.strip()) for row in top]
        return next((index for index, width in enumerate(widths) if 2 * width > max(widths)), 0)


def distinct(header: Sequence[str]) -> list[str]:
    """Trimmed names, numbered where they repeat, so that no column hides another."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = base = cell.strip() or f"Column {position}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
    return list(names)

"""A column of numbers from 0 to 1, read as its cells arrive. As texts, a wide file's would take gigabytes."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from evaluation.predictions.entries import UNREADABLE
from workspace.tables.faults import quoted
from workspace.tables.numbers import parse_share

Numbers = tuple[NDArray[np.float64], dict[int, str]]  # and why some of them could not be read, by position

_SAMPLE_CELLS = 1000


class Shares:
    def __init__(self, cells: Sequence[str] = ()) -> None:
        self.sample: list[str] = []  # shows which decimal mark the file uses
        self._parts: list[NDArray[np.float64]] = []
        self._causes: dict[int, str] = {}
        self._size = 0
        self.extend(cells)

    def extend(self, cells: Sequence[str], /) -> None:
        values = as_python_reads(cells)
        if values is None:
            values = as_python_reads([cell.replace(",", ".") for cell in cells])
        values, causes = checked(cells, values, 1, parse_share)
        self._parts.append(values)
        self._causes |= {self._size + index: cause for index, cause in causes.items()}
        self._size += len(cells)
        self.sample += cells[: _SAMPLE_CELLS - len(self.sample)]

    def numbers(self) -> Numbers:
        self._parts = [np.concatenate(self._parts)]
        return self._parts[0], self._causes


def as_python_reads(cells: Sequence[str]) -> NDArray[np.float64] | None:
    """NaN for an empty cell. None if Python cannot read some other."""
    with suppress(ValueError):
        return np.fromiter(map(float, cells), np.float64, len(cells))
    with suppress(ValueError):
        return np.array([float(cell or "nan") for cell in cells], dtype=np.float64)
    return None


def checked(
    cells: Sequence[str], values: NDArray[np.float64] | None, highest: float, parse: Callable[[str], float]
) -> Numbers:
    """Parses one by one only the cells that the quick reading left in doubt."""
    values = np.full(len(cells), np.nan) if values is None else values
    causes = {}
    for index in np.flatnonzero(~((values >= 0) & (values <= highest))).tolist():
        if cell := cells[index].strip():
            try:
                values[index] = parse(cell)
            except ValueError as error:
                values[index] = UNREADABLE
                causes[index] = f"{quoted(cell)} {error}"
    return values + 0.0, causes  # Adding zero turns -0.0 into 0.0, whose bytes differ.

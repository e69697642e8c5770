"""What the reader of each format is told."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workspace.tables.headers import Expected
from workspace.tables.table import Packed

Record = dict[str, Any]
Reshape = Callable[[Record], list[Record]]
Pack = Callable[[str], Packed | None]


@dataclass(frozen=True)
class Source:
    filename: str
    expected: Expected
    cut: bool  # only the file's beginning is there, so its last row may break off
    reshape: Reshape | None  # the rows that a JSON object stands for, at least one
    pack: Pack | None  # by its header, what takes a column of a sheet or CSV file in place of a list

"""What the reader of each format is told."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workspace.tables.headers import Expected

Record = dict[str, Any]
Reshape = Callable[[Record], list[Record]]


@dataclass(frozen=True)
class Source:
    filename: str
    expected: Expected
    cut: bool  # only the file's beginning is there, so its last row may break off
    reshape: Reshape | None  # the rows that a JSON object stands for, at least one

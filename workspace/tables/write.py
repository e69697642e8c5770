"""CSV for spreadsheets."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from workspace.tables.formulas import guard


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("\ufeff")  # Without this mark, Excel assumes the system's legacy encoding.
        file.writelines(",".join(map(_field, row)) + "\r\n" for row in chain([header], rows))


def _field(cell: str) -> str:
    """Quoted here because `csv.writer`, which visits every character twice, is slow on long texts."""
    cell = guard(cell)
    if "," in cell or '"' in cell or "\n" in cell or "\r" in cell or ";" in cell or "\t" in cell:
        return '"' + cell.replace('"', '""') + '"'
    return cell

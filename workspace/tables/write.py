"""CSV for spreadsheets, and JSON lines for programs."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TextIO

import orjson

from workspace.errors import Invalid
from workspace.tables.formulas import guard

CSV_END = "\r\n"
BUFFER_BYTES = 256 * 1024

Cell = str | float | bool | tuple[str, ...] | None


def check_format(file_type: str) -> str:
    if file_type not in ("csv", "jsonl"):
        raise Invalid("A table is written as .csv or .jsonl.")
    return file_type


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """In the format that the path ends in."""
    if path.suffix == ".csv":
        write_csv(path, header, rows)
    else:
        with path.open("wb") as file:
            file.writelines(orjson.dumps(dict(zip(header, row, strict=True))) + b"\n" for row in rows)


def _as_text(cell: Cell) -> str:
    if isinstance(cell, tuple):
        return "|".join(cell)
    return "" if cell is None else str(cell)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    field = lru_cache(1024, typed=True)(lambda cell: _field(_as_text(cell)))  # Most cells come again and again.
    with open_csv(path, header) as file:
        file.writelines(",".join(map(field, row)) + CSV_END for row in rows)


def open_csv(path: Path, header: Sequence[str]) -> TextIO:
    file = path.open("w", BUFFER_BYTES, encoding="utf-8", newline="")
    file.write("\ufeff" + csv_cells(header) + CSV_END)  # Without this mark, Excel assumes a legacy encoding.
    return file


def csv_cells(cells: Iterable[str]) -> str:
    return ",".join(map(_field, cells))


def _field(cell: str) -> str:
    """Quoted here because `csv.writer`, which visits every character twice, is slow on long texts."""
    if not cell or cell.isalnum():
        return cell
    cell = guard(cell)
    if "," in cell or '"' in cell or "\n" in cell or "\r" in cell or ";" in cell or "\t" in cell:
        return '"' + cell.replace('"', '""') + '"'
    return cell

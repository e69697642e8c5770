"""From numbered rows of cells, as CSV files and workbooks have them, to a table."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from workspace.tables.faults import Faults
from workspace.tables.headers import HEADER_SEARCH_ROWS, distinct
from workspace.tables.limits import check_shape
from workspace.tables.source import Source
from workspace.tables.table import Table
from workspace.text import counted

Grid = Iterator[tuple[int, list[str]]]

# Rows are turned into columns a few at a time: a million live lists would keep the garbage collector busy.
_BATCH_ROWS = 250
_TOTALS = re.compile(r"(?:grand )?(?:totals?|sum):?\t[\d\s.,%-]*", re.IGNORECASE)


def from_grid(grid: Grid, source: Source, faults: Faults) -> Table:
    filename = source.filename
    grid = (entry for entry in grid if any(map(str.strip, entry[1])))
    top = list(islice(grid, HEADER_SEARCH_ROWS))
    if not top:
        return Table(filename, {}, [], faults, [])
    start = source.expected.locate([cells for _, cells in top])
    header_row, header = top[start]
    check_shape(0, len(header), filename)
    named = max(position for position, name in enumerate(header, 1) if name.strip())

    names = distinct(header)
    packed = {name: taker for name in names if source.pack and (taker := source.pack(name))}
    columns: dict[str, list[str]] = {name: [] for name in names if name not in packed}
    takers = [packed.get(name) or columns[name] for name in names]
    rows: list[int] = []
    body = chain(top[start + 1 :], grid)
    while batch := list(islice(body, _BATCH_ROWS)):
        kept = []
        for row, cells in batch:
            if len(cells) != len(header):
                if len(cells) < named or any(map(str.strip, cells[len(header) :])):
                    faults.add(row, _misfit(len(cells), named))
                    continue
                cells = (cells + [""] * len(header))[: len(header)]
            if cells != header or named == 1:  # Files that were joined end to end repeat their header.
                rows.append(row)
                kept.append(cells)
        for taker, part in zip(takers, zip(*kept, strict=True), strict=False):
            taker.extend(part)
        check_shape(len(rows) + len(faults.rows), len(header), filename)

    notes = [f"The header is on row {header_row}. The rows above it were not read."] if start else []
    if rows and _TOTALS.fullmatch("\t".join([*(column[-1] for column in columns.values()), *[""] * len(packed)])):
        notes.append(f"Row {rows.pop()} holds totals, and was not read.")
        for column in columns.values():
            column.pop()
    for name, written in zip(names, header, strict=True):
        if not written.strip() and not any(map(str.strip, columns[name])):
            del columns[name]
    return Table(filename, columns, rows, faults, notes, packed)


def _misfit(found: int, named: int) -> str:
    cause = (
        "It is cut short, or a cell with a line break lacks its quotes."
        if found < named
        else "A cell that holds the separator needs quotes around it."
    )
    return f"It has {counted(found, 'cell')} and the header has {named}. {cause}"

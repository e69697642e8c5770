"""JSON and JSON Lines. Each object is a row, and a nested key is the column `outer.inner`."""

from typing import Any, TextIO

from workspace.errors import Invalid
from workspace.tables.cleaning import Cleaner
from workspace.tables.faults import Faults
from workspace.tables.headers import distinct
from workspace.tables.json_values import Broken, JsonValues
from workspace.tables.limits import MAX_NESTING, check_shape
from workspace.tables.source import Source
from workspace.tables.table import ABSENT, Table


def read_records(text: TextIO, source: Source) -> Table:
    filename, cleaner, faults = source.filename, Cleaner(), Faults()
    columns: dict[str, list[str]] = {}
    rows: list[int] = []
    added = 0  # by objects that stand for several rows, each of which has a number of its own
    try:
        for row, record in JsonValues(text, source):
            if isinstance(record, dict):
                parts = source.reshape(record) if source.reshape else [record]
                for number, part in enumerate(parts, row + added):
                    _store(part, "", 1, columns, len(rows), cleaner, filename)
                    rows.append(number)
                added += len(parts) - 1
            else:
                cause = record.cause if isinstance(record, Broken) else 'Expected an object, such as {"id": "1"}.'
                faults.add(row + added, cause)
            check_shape(len(rows) + len(faults.rows), len(columns), filename)
    except RecursionError:
        raise Invalid(f"{filename} is nested more than {MAX_NESTING} levels deep.") from None
    for outer in {name.rpartition(".")[0] for name in columns} & columns.keys():
        if not any(columns[outer]):  # A null where other rows have an object is not a column of its own.
            del columns[outer]
    for column in columns.values():
        column += [ABSENT] * (len(rows) - len(column))
    names = distinct(list(columns))
    return Table(filename, dict(zip(names, columns.values(), strict=True)), rows, faults, cleaner.notes())


def _store(
    record: dict[str, Any],
    prefix: str,
    depth: int,
    columns: dict[str, list[str]],
    index: int,
    cleaner: Cleaner,
    filename: str,
) -> None:
    if depth > MAX_NESTING:
        raise RecursionError
    for key, value in record.items():
        if type(value) is not str:
            if isinstance(value, dict):
                _store(value, f"{prefix}{key}.", depth + 1, columns, index, cleaner, filename)
                continue
            value = _as_text(value, depth)
        name = prefix + key
        column = columns.get(name)
        if column is None:
            column = columns.setdefault(cleaner.clean(name).strip(), [])
            check_shape(index, len(columns), filename)
        if len(column) != index:
            if len(column) > index:  # The object has both "a.b" and "a": {"b"}.
                column[index] += ", " + cleaner.clean(value)
                continue
            column += [ABSENT] * (index - len(column))
        column.append(cleaner.clean(value))


def _as_text(value: Any, depth: int) -> str:
    if depth > MAX_NESTING:
        raise RecursionError
    if isinstance(value, list):
        return ", ".join(_as_text(item, depth + 1) for item in value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_as_text(item, depth + 1)}" for key, item in value.items()) + "}"
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(value)

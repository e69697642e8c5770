"""JSON and JSON Lines. Each object is a row, and a nested key is the column `outer.inner`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from workspace.errors import Invalid
from workspace.tables.cleaning import Cleaner
from workspace.tables.faults import Faults
from workspace.tables.headers import Expected, distinct
from workspace.tables.limits import MAX_NESTING, check_shape
from workspace.tables.table import ABSENT, Table

# Numbers stay as they were written: a float would round a long id.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)
_CONTENT = re.compile(r"\S")
_ONE_OBJECT_A_LINE = re.compile(r"\}[ \t,]*\n+\{")

Records = Iterator[tuple[int, Any]]


def read_records(text: str, filename: str, expected: Expected) -> Table:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    cleaner, faults = Cleaner(), Faults()
    columns: dict[str, list[str]] = {}
    rows: list[int] = []
    try:
        for row, record in _records(text, filename, expected, faults):
            if isinstance(record, dict):
                _store(record, "", 1, columns, len(rows), cleaner)
                rows.append(row)
            else:
                faults.add(row, 'Expected an object, such as {"id": "1"}.')
            check_shape(len(rows) + len(faults.rows), len(columns), filename)
    except RecursionError:
        raise Invalid(f"{filename} is nested more than {MAX_NESTING} levels deep.") from None
    for outer in {name.rpartition(".")[0] for name in columns} & columns.keys():
        if not any(columns[outer]):  # A null where other rows have an object is not a column of its own.
            del columns[outer]
    for column in columns.values():
        column += [ABSENT] * (len(rows) - len(column))
    names = distinct([cleaner.clean(name) for name in columns])
    return Table(filename, dict(zip(names, columns.values(), strict=True)), rows, faults, cleaner.notes())


def _records(text: str, filename: str, expected: Expected, faults: Faults) -> Records:
    start = _CONTENT.search(text)
    try:
        document, end = _DECODER.raw_decode(text, start.start() if start else 0)
    except json.JSONDecodeError as error:
        if start and (start[0] == "[" or not _ONE_OBJECT_A_LINE.search(text)):
            raise Invalid(f"{filename} is not valid JSON: line {error.lineno}: {_cause(error)}") from None
        return _by_line(text, faults)
    if _CONTENT.search(text, end):
        return _by_line(text, faults)
    if isinstance(document, dict) and not expected.count(document):
        # An API's reply wraps its list, as in {"tickets": [...], "count": 2}.
        lists = [value for value in document.values() if isinstance(value, list) and value]
        document = lists[0] if len(lists) == 1 else document
    return enumerate(document if isinstance(document, list) else [document], 1)


def _by_line(text: str, faults: Faults) -> Records:
    start, row = 0, 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        line = text[start:end].strip().removesuffix(",")
        start, row = end, row + 1
        if line:
            try:
                record, stop = _DECODER.raw_decode(line)
                if stop < len(line):
                    raise json.JSONDecodeError("Expecting one object a line", line, stop)
                yield row, record
            except json.JSONDecodeError as error:
                faults.add(row, f"This line is not valid JSON: {_cause(error)}")


def _cause(error: json.JSONDecodeError) -> str:
    return f"{error.msg.removesuffix(' at')} at character {error.colno}."


def _store(
    record: dict[str, Any], prefix: str, depth: int, columns: dict[str, list[str]], index: int, cleaner: Cleaner
) -> None:
    if depth > MAX_NESTING:
        raise RecursionError
    for key, value in record.items():
        if type(value) is not str:
            if isinstance(value, dict):
                _store(value, f"{prefix}{key}.", depth + 1, columns, index, cleaner)
                continue
            value = _as_text(value, depth)
        name = prefix + key
        column = columns.get(name)
        if column is None:
            column = columns[name] = []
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

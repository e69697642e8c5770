"""The values of a JSON list or of JSON Lines, one at a time, so that a large file is never parsed whole."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple, TextIO

from workspace.errors import Invalid
from workspace.tables.faults import quoted
from workspace.tables.limits import MAX_ROW_CHARACTERS, check_lines, row_too_long
from workspace.tables.source import Source

_BLOCK_CHARACTERS = 1 << 20
_CONTENT = re.compile(r"\S")
_ONE_OBJECT_A_LINE = re.compile(r"\}[ \t,]*\n+\{")
# An API's reply wraps its list, as in {"count": 2, "tickets": [...]}.
_WRAPPER = re.compile(r'\{[^\[]{0,5000}":\s*(?=\[\s*\{)')


class Broken(NamedTuple):
    """Stands for a value that could not be read."""

    cause: str


class JsonValues:
    def __init__(self, text: TextIO, source: Source) -> None:
        self._text, self._source = text, source
        self._repeated = ""
        # Numbers stay as they were written: a float would round a long id.
        self._decoder = json.JSONDecoder(
            parse_int=str, parse_float=str, parse_constant=str, strict=False, object_pairs_hook=self._object
        )
        self._buffer, self._at, self._lines_passed = text.read(_BLOCK_CHARACTERS), 0, 0

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        """Each value with its number: its line, or its position in the list."""
        if self._peek() == "[":
            return enumerate(self._items(wrapped=False), 1)
        try:
            first, end = self._decode(self._buffer, self._at)
        except json.JSONDecodeError as error:
            first, end = error, len(self._buffer)
        if _CONTENT.search(self._buffer, end):
            return self._by_line()
        wrapper = _WRAPPER.match(self._buffer, self._at)
        if wrapper and not self._source.expected.count(re.findall(r'"([^"]*)"\s*:', wrapper[0])):
            self._at = wrapper.end()
            return enumerate(self._items(wrapped=True), 1)
        larger = len(self._buffer) == _BLOCK_CHARACTERS
        if isinstance(first, json.JSONDecodeError):
            if larger or self._source.cut or _ONE_OBJECT_A_LINE.search(self._buffer):
                return self._by_line()
            raise self._invalid(first)
        if isinstance(first, dict) and not self._source.expected.count(first):
            lists = [value for value in first.values() if isinstance(value, list) and value]
            if len(lists) == 1:
                return enumerate(lists[0], 1)
        return self._by_line() if larger else enumerate([first], 1)

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            self._repeated = Counter(key for key, _ in pairs).most_common(1)[0][0] or " "
        return found

    def _decode(self, text: str, at: int) -> tuple[Any, int]:
        self._repeated = ""
        value, end = self._decoder.raw_decode(text, at)
        return Broken(f"The key {quoted(self._repeated)} is given twice.") if self._repeated else value, end

    def _by_line(self) -> Iterator[tuple[int, Any]]:
        self._text.seek(0)
        for row, written in enumerate(iter(lambda: self._text.readline(MAX_ROW_CHARACTERS + 1), ""), 1):
            if len(written) > MAX_ROW_CHARACTERS:
                raise row_too_long(self._source.filename)
            if line := written.strip().removesuffix(","):
                try:
                    value, end = self._decode(line, 0)
                    if end < len(line):
                        raise json.JSONDecodeError("Expecting one object a line", line, end)
                except json.JSONDecodeError as error:
                    value = Broken(f"This line is not valid JSON: {_cause(error)} at character {error.colno}.")
                yield row, value
            else:
                check_lines(row, self._source.filename)

    def _items(self, wrapped: bool) -> Iterator[Any]:
        try:
            self._at += 1
            while self._peek() != "]":
                yield self._value()
                if self._peek() == ",":
                    self._at += 1
                elif self._peek() != "]":
                    raise json.JSONDecodeError("Expecting “,” or “]”", self._buffer, self._at)
            self._at += 1
            if wrapped:
                self._close_wrapper()
            if self._peek():
                raise json.JSONDecodeError("More follows the end of the list", self._buffer, self._at)
        except json.JSONDecodeError as error:
            if not self._source.cut:
                raise self._invalid(error) from None
            yield Broken(_cause(error))

    def _close_wrapper(self) -> None:
        self._lines_passed += self._buffer.count("\n", 0, self._at)
        self._buffer, self._at = '{"":""' + self._buffer[self._at :], 0
        rest = self._value()
        if not isinstance(rest, dict) or any(
            isinstance(value, list) and value and isinstance(value[0], dict) for value in rest.values()
        ):
            raise Invalid(f"{self._source.filename} holds several lists. Keep only the one to be read.")

    def _value(self) -> Any:
        while True:
            try:
                value, end = self._decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                broke_off = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - 20
                if not broke_off or not self._extend():
                    raise
            else:
                if end < len(self._buffer) or not self._extend():
                    self._at = end
                    return value

    def _peek(self) -> str:
        """Moves to the next character that is not a space. Empty at the end of the file."""
        while not (found := _CONTENT.search(self._buffer, self._at)):
            self._at = len(self._buffer)
            if not self._extend():
                return ""
        self._at = found.start()
        return found[0]

    def _extend(self) -> bool:
        """Drops what has been read and appends more. False, and no change, at the end of the file."""
        if len(self._buffer) - self._at > MAX_ROW_CHARACTERS:
            raise row_too_long(self._source.filename)
        if more := self._text.read(_BLOCK_CHARACTERS):
            self._lines_passed += self._buffer.count("\n", 0, self._at)
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _invalid(self, error: json.JSONDecodeError) -> Invalid:
        place = f"line {self._lines_passed + error.lineno}"
        near = self._buffer[error.pos : error.pos + 30]
        where = f"at {quoted(near)}" if near.strip() else "at the end of the file"
        return Invalid(f"{self._source.filename} is not valid JSON: {place}: {_cause(error)} {where}.")


def _cause(error: json.JSONDecodeError) -> str:
    return error.msg.removesuffix(" at")

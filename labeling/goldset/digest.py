"""The canonical form of a gold set, and its digest."""

import hashlib
from typing import Any, NamedTuple

import orjson

from labeling.card import Card
from labeling.settling import Labels

FORMAT = 1
DEV, TEST = "dev", "test"
SPLITS = (TEST, DEV)


class GoldRow(NamedTuple):
    key: str
    subject: str
    text: str
    split: str
    labels: Labels | None  # None where an export withholds them
    slices: dict[str, str]
    source: str
    several: list[str]


def text_digest(key: str, subject: str, text: str) -> str:
    """Salted with the ticket's id, so that equal texts do not give each other away once one is erased."""
    return hashlib.sha256(orjson.dumps([key, subject, text])).hexdigest()


class Digest:
    """SHA-256 over one line of JSON for the card and one for each ticket, in order of id."""

    def __init__(self, card: Card) -> None:
        self._hash = hashlib.sha256()
        self._line({"card": card.as_data(), "format": FORMAT})

    def add(self, row: GoldRow) -> str:
        """Returns the digest of the row's text."""
        text = text_digest(row.key, row.subject, row.text)
        self._line({"id": row.key, "labels": row.labels, "slices": row.slices, "split": row.split, "text": text})
        return text

    def hex(self) -> str:
        return self._hash.hexdigest()

    def _line(self, value: dict[str, Any]) -> None:
        self._hash.update(orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE))

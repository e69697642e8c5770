"""The canonical form of a gold set, and its digest."""

import hashlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import orjson

from labeling.card import Card
from labeling.settling import Labels

FORMAT = 2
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
    erased: str = ""  # of an erased ticket: the digest that its content had


def example_digests(card: Card) -> list[str]:
    labels = ((question.key, label) for question in card.questions for label in question.labels)
    return [_digest([key, label.key, example]) for key, label in labels for example in label.examples]


def _digest(value: list[Any]) -> str:
    return hashlib.sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()


class Digest:
    """SHA-256 over one line of JSON for the card and one for each ticket, in order of id.

    In format 2, whatever an erasure can take enters only by a digest of its own, which then stands in for it.
    Format 1 has that for the text alone.
    """

    def __init__(self, card: Card, version: int = FORMAT, erased_examples: Iterable[str] = ()) -> None:
        self._hash, self._version = hashlib.sha256(), version
        line: dict[str, Any] = {"card": card.as_data(), "format": version}
        if version > 1:
            line["examples"] = sorted([*example_digests(card), *erased_examples])
            for question in line["card"]["questions"]:
                for label in question["labels"]:
                    label.pop("examples", None)
        self._line(line)

    def add(self, row: GoldRow) -> str:
        """Returns the digest of the row's content."""
        line = {"id": row.key, "labels": row.labels, "split": row.split}
        if self._version == 1:
            content = row.erased or _digest([row.key, row.subject, row.text])
            self._line(line | {"slices": row.slices, "text": content})
        else:
            # Hashed alone, an erased address could be found by trying a list of customers.
            content = row.erased or _digest([row.key, row.subject, row.text, row.slices])
            self._line(line | {"content": content, "source": row.labels and row.source})
        return content

    def hex(self) -> str:
        return self._hash.hexdigest()

    def _line(self, value: dict[str, Any]) -> None:
        self._hash.update(orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE))

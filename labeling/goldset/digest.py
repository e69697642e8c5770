"""The canonical form of a gold set, and its digest."""

import hashlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

if TYPE_CHECKING:  # The models import this file, and every command the models.
    from labeling.card import Card

FORMAT = 2
DEV, TEST = "dev", "test"
SPLITS = (TEST, DEV)


class GoldRow(NamedTuple):
    key: str
    subject: str
    text: str
    split: str
    labels: dict[str, str] | None  # None where an export withholds them
    slices: dict[str, str]
    source: str
    several: list[str]
    erased: str = ""  # of an erased ticket: the digest that its content had
    date: str = ""  # ISO 8601, in UTC
    stratum: int = 0  # from 1, for the test tickets of a set that has a design


def example_digests(card: "Card") -> list[str]:
    labels = ((question.key, label) for question in card.questions for label in question.labels)
    return [_digest([key, label.key, example]) for key, label in labels for example in label.examples]


def _digest(value: list[Any]) -> str:
    return hashlib.sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()


class Digest:
    """SHA-256 over one line of JSON for the card and one for each ticket, in order of id.

    In format 2, whatever an erasure can take enters only by a digest of its own, which then stands in for it.
    Format 1 has that for the text alone.
    """

    def __init__(self, card: "Card", facts: Mapping[str, Any]) -> None:
        """Of the set's facts, or of a manifest, it reads "format", "erased_examples" and "design"."""
        self._hash, self._version = hashlib.sha256(), facts.get("format", FORMAT)
        line: dict[str, Any] = {"card": card.as_data(), "format": self._version}
        if facts.get("design"):
            line["design"] = facts["design"]
        if self._version > 1:
            line["examples"] = sorted([*example_digests(card), *facts.get("erased_examples", ())])
            for question in line["card"]["questions"]:
                for label in question["labels"]:
                    label.pop("examples", None)
        self._line(line)

    def add(self, row: GoldRow) -> str:
        """Returns the digest of the row's content."""
        line: dict[str, Any] = {"id": row.key, "labels": row.labels, "split": row.split}
        if self._version == 1:
            content = line["text"] = row.erased or _digest([row.key, row.subject, row.text])
            line["slices"] = row.slices
        else:
            # Hashed alone, an erased address could be found by trying a list of customers.
            content = line["content"] = row.erased or _digest([row.key, row.subject, row.text, row.slices])
            line["date"], line["stratum"] = row.date, row.stratum
            if row.labels:
                line["source"], line["several_issues"] = row.source, row.several
        self._line(line)
        return content

    def hex(self) -> str:
        return self._hash.hexdigest()

    def _line(self, value: dict[str, Any]) -> None:
        self._hash.update(orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE))

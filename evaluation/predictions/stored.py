"""Predictions as they are kept between upload and run."""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import orjson

from evaluation.predictions.alignment import align
from evaluation.predictions.entries import Entries
from evaluation.scoring.inputs import Answers
from labeling.card import Card, spelling
from workspace.errors import Invalid

# After this line comes a zlib stream: one line of JSON, then each question's arrays, little-endian.
_FORMAT = b"goldgate predictions 1\n"


@dataclass(frozen=True, eq=False)
class Predictions:
    questions: dict[str, Entries]  # by the `spelling` of the question's key, sorted
    rows: int
    notes: list[str]
    facts: dict[str, Any] = field(default_factory=dict)  # how an endpoint was called; empty for a file

    def answers_for(self, keys: Sequence[str], card: Card) -> Answers:
        """The answers for these tickets, in their order. Refuses unless each has exactly one good answer."""
        return align(self.questions, keys, card)

    def ignored(self, keys: Sequence[str]) -> int:
        """How many rows of the file are about other tickets."""
        wanted = set(keys)
        rows: set[int] = set()
        for entries in self.questions.values():
            pairs = zip(entries.rows.tolist(), entries.keys, strict=True)
            rows.update(row for row, key in pairs if key not in wanted)
        return len(rows)

    @cached_property
    def digest(self) -> str:
        """Of what was predicted. Format, letter case and the order of rows and columns play no part."""
        digest = hashlib.sha256(orjson.dumps(self.facts, option=orjson.OPT_SORT_KEYS) if self.facts else b"")
        for question, entries in self.questions.items():
            keys = entries.keys
            written = entries.labels or [""] * len(keys)
            labels = list(map({label: spelling(label) for label in set(written)}.__getitem__, written))
            numbers = np.array(list(entries.numbers.values()), dtype="<f8").reshape(-1, len(keys)).T
            if len(set(keys)) < len(keys):  # Rows with one id are still in the file's order.
                order = sorted(range(len(keys)), key=lambda i: (keys[i], labels[i], numbers[i].tobytes()))
                labels, numbers = [labels[index] for index in order], numbers[order]
            digest.update(orjson.dumps([question, keys, entries.labels and labels, list(entries.numbers)]))
            digest.update(numbers.tobytes())
        return digest.hexdigest()

    def to_bytes(self) -> bytes:
        described = [
            [question, entries.keys, entries.labels, list(entries.numbers), entries.faults]
            for question, entries in self.questions.items()
        ]
        parts = [orjson.dumps({"rows": self.rows, "questions": described, "facts": self.facts}), b"\n"]
        for entries in self.questions.values():
            parts.append(entries.rows.astype("<i8").tobytes())
            parts += [values.astype("<f8").tobytes() for values in entries.numbers.values()]
        return _FORMAT + zlib.compress(b"".join(parts), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Without the notes, which are about the upload."""
        if not data.startswith(_FORMAT):
            raise Invalid("These predictions were stored by another version of Goldgate. Upload them again.")
        line, _, arrays = zlib.decompress(data[len(_FORMAT) :]).partition(b"\n")
        content = orjson.loads(line)
        questions, offset = {}, 0
        for question, keys, labels, names, faults in content["questions"]:
            size = len(keys)
            rows = np.frombuffer(arrays, "<i8", size, offset)
            values = np.frombuffer(arrays, "<f8", size * len(names), offset + rows.nbytes)
            offset += rows.nbytes + values.nbytes
            numbers = dict(zip(names, values.reshape(len(names), size), strict=True))
            questions[question] = Entries(rows, keys, labels, numbers, list(map(tuple, faults)))
        return cls(questions, content["rows"], [], content.get("facts", {}))

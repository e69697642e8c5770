"""What the words in a column of labels mean: by the card, or as someone mapped them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from labeling.card import OUT_OF_SCOPE, Card, Question, spelling
from labeling.files.questions import nearest_label
from workspace.errors import Invalid
from workspace.tables.faults import quoted

MAX_LISTED_WORDS = 100

# A JSON list is joined with commas, and doccano's CSV with “#”.
_BETWEEN_ISSUES = re.compile("[,;|#]")
_LONGEST_MAPPED = 200

Mapped = dict[tuple[str, str], str]


class UnknownLabel(NamedTuple):
    question: str
    written: str
    rows: int
    nearest: str


def mapped_words(mapping: Mapping[str, str], card: Card) -> Mapped:
    """By question and `spelling`, the label's key, or "" for a word that gives no label.

    A key of `mapping` is a word, which is mapped in each question that has the label, or is “question:word”.
    """
    known = {question.key: card.spellings(question) | {"": ""} for question in card.questions}
    mapped = {}
    for written, label in mapping.items():
        within = {key: written[len(key) + 1 :] for key in known if written.startswith(f"{key}:")}
        words = within or dict.fromkeys(known, written)
        fitting = [key for key in words if spelling(label) in known[key]]
        if not fitting:
            raise Invalid(f"{quoted(written)} is mapped to {quoted(label)}, which is not a label on the card.")
        for key in fitting:
            word = spelling(words[key])
            if word and (within or word not in known[key] or all(word in known[other] for other in fitting)):
                mapped[key, word] = known[key][spelling(label)]
    return mapped


class Vocabulary:
    def __init__(self, card: Card, question: Question, mapped: Mapped) -> None:
        self._question = question
        self._on_card = card.spellings(question) | {"": ""}
        self._mapped = {word: label for (key, word), label in mapped.items() if key == question.key}
        self._known = self._on_card | self._mapped

    def issues(self, cell: str) -> list[str] | None:
        """The issues that a cell marks, which are none if it is empty. None if it cannot be understood."""
        word = spelling(cell)
        words = [word] if word in self._known else [part.strip() for part in _BETWEEN_ISSUES.split(word)]
        if any(part not in self._known for part in words) or (word and not any(words)):
            return None
        marked = list(dict.fromkeys(filter(None, map(self._known.get, words))))
        derivable = len(marked) < 2 or (self._question.precedence and OUT_OF_SCOPE not in marked)
        return marked if derivable else None

    def foreign(self, cells: Sequence[str]) -> list[UnknownLabel]:
        """The commonest words that need mapping or have been mapped."""
        counts: Counter[str] = Counter()
        written: dict[str, str] = {}
        for cell, count in Counter(cells).items():
            if len(cell) <= _LONGEST_MAPPED and (spelling(cell) in self._mapped or self.issues(cell) is None):
                counts[written.setdefault(spelling(cell), cell)] += count
        return [
            UnknownLabel(self._question.key, cell, count, nearest_label(cell, self._on_card))
            for cell, count in counts.most_common(MAX_LISTED_WORDS)
        ]

"""Finding what erased tickets have left in other texts and documents, and taking it out."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from labeling.card import Card
from labeling.texts import fingerprint

# Stands for words taken out of a text. As a column's value: the ticket has left a slice that others are still in.
LEFT = "(erased)"

_PASSAGE = 8  # words in a row: fewer are often the same by chance
_SHORT_TEXT = 15  # characters: a text that is no passage long counts whole from here
# Too short to be told from a common word, or from a figure on a scorecard.
_INDISTINCT = re.compile(r".{0,3}|[-+]?\d{1,6}|[-+]?[\d,]*\.\d+%?")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")

_CARD_PROSE = {"task", "consumer", "unit", "ground_truth", "prompt", "definition", "rule", "behavior"}
# Code reads these as names, so they stay even if a requester happens to be called “test”.
_NAMES = {"answer", "column", "columns", "contents", "key", "kind", "label", "metric", "question", "slice_columns"}
_NAMES |= {"options", "source", "split", "threshold", "truth", "unit", "user", "verdict"}

Words = tuple[str, ...]


def _words(text: str) -> Words:
    return tuple(word.casefold() for word in _WORD.findall(unicodedata.normalize("NFC", text)))


def _passages(words: Words) -> Iterator[Words]:
    return zip(*(words[start:] for start in range(_PASSAGE)), strict=False)


class Traces:
    def __init__(
        self,
        texts: Collection[tuple[str, str]],
        renamed: Mapping[tuple[str, str], str],
        personal: Iterable[str],
        of_others: Collection[str] = (),
    ) -> None:
        """`texts` are subjects with their texts. `renamed` has a new name for each (column, value) that no ticket
        will have any more, and `personal` those of the values that are also sought in sentences. `of_others` are
        the fingerprints of the card's examples that are other tickets' texts.
        """
        self._of_others = of_others
        self._renamed = renamed
        self._slices = {f"{column}={value}": f"{column}={new}" for (column, value), new in renamed.items()}
        self._fingerprints = {fingerprint(text, start) for subject, text in texts for start in (subject, "")}
        self._quotes: set[int] = set()  # hashes, which take a tenth of the memory
        self._short_texts: set[int] = set()
        wholes = []
        for subject, text in texts:
            whole = _words(subject) + _words(text)
            wholes.append(" ".join(whole))
            self._quotes.update(map(hash, _passages(whole)))
            self._short_texts.update(hash(_words(part)) for part in (subject, text) if len(part) >= _SHORT_TEXT)
        self._wholes = f" {' | '.join(wholes)} "
        sought = {value for value in personal if not _INDISTINCT.fullmatch(value)}
        self._values = {value: new for (_, value), new in renamed.items() if value in sought}
        for words in map(_words, (*sought, *self._slices)):
            self._quotes.update(map(hash, [words, *_passages(words)]))

    def from_text(self, text: str, *, short_texts: bool = False) -> str:
        """With a gap for each passage of an erased text, and for each personal value.

        A short text such as “Password reset” may well be a label's name too, so it is sought only on request.
        """
        found = list(_WORD.finditer(normal := unicodedata.normalize("NFC", text)))
        words = tuple(match[0].casefold() for match in found)
        gaps: list[list[int]] = []
        for start in range(len(words)):
            for end in range(min(start + _PASSAGE, len(words)), start, -1):
                phrase = hash(words[start:end])
                if phrase in self._quotes or (short_texts and phrase in self._short_texts):
                    if gaps and start < gaps[-1][1]:
                        gaps[-1][1] = max(gaps[-1][1], end)
                    else:
                        gaps.append([start, end])
                    break
        for start, end in reversed(gaps):
            normal = normal[: found[start].start()] + LEFT + normal[found[end - 1].end() :]
        return normal if gaps else text

    def from_data(self, data: Any, name: str = "", *, short_texts: bool = False) -> Any:
        """Of any JSON. A slice is renamed, so that its counts stand and a criterion judges the same tickets."""
        if name in _NAMES:
            return data
        if isinstance(data, str):
            if data in self._slices or name == "slice":
                return self._slices.get(data, data)
            return self._values.get(data) or self.from_text(data, short_texts=short_texts)
        if isinstance(data, list):
            return [self.from_data(each, name, short_texts=short_texts) for each in data]
        if not isinstance(data, dict):
            return data
        keys = self._values if name == "mapping" else self._slices
        cleaned = {keys.get(key, key): self.from_data(each, key, short_texts=short_texts) for key, each in data.items()}
        if isinstance(column := data.get("column"), str) and isinstance(value := data.get("value"), str):
            cleaned["value"] = self._renamed.get((column, value), value)
        return cleaned

    def is_quoted_by(self, example: str) -> bool:
        if fingerprint(example) in self._fingerprints:
            return True
        if fingerprint(example) in self._of_others:  # What it shares is a greeting or a form's wording.
            return False
        words = _words(example)
        excerpt = len(words) > 2 and f" {' '.join(words)} " in self._wholes
        return excerpt or self.from_text(example, short_texts=True) != example

    def from_card(self, card: Card) -> Card:
        """An example goes whole."""

        def cleaned(data: Any, name: str = "") -> Any:
            if name == "examples":
                return [example for example in data if not self.is_quoted_by(example)]
            if isinstance(data, dict):
                return {key: cleaned(each, key) for key, each in data.items()}
            if isinstance(data, list):
                return [cleaned(each) for each in data]
            return self.from_text(data) if name in _CARD_PROSE else data

        return Card.from_data(cleaned(card.as_data()))

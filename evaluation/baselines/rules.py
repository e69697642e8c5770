"""Ordered keyword and pattern rules. RE2 runs them, so no pattern can take more than linear time."""

import unicodedata
from collections.abc import Iterator
from typing import Annotated, Any, Self

import numpy as np
import re2
from pydantic import BeforeValidator, Field, field_validator, model_validator

from evaluation.baselines.base import Baseline, Dev, Routes, Tickets, answer_codes, route_in_words, unknown_answers
from labeling.card import Card, Key, Question, spelling
from workspace.documents import Part

MOST_RULES = 200
# RE2's own \b knows ASCII only, and would find “caf” in “café”.
_NO_WORD = r"[^\pL\pM\pN_]"


def _options() -> Any:
    options = re2.Options()
    options.case_sensitive, options.log_errors, options.max_mem = False, False, 64 << 20
    return options


def _split_at_commas(written: Any) -> Any:
    items = [written] if isinstance(written, str) else written
    if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
        return written
    return [word for item in items for word in unicodedata.normalize("NFC", item).split(",") if word.strip()]


class Rule(Part):
    label: Key
    keywords: Annotated[tuple[Key, ...], BeforeValidator(_split_at_commas)] = ()
    pattern: str = Field("", max_length=2000)

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, written: str) -> str:
        try:
            re2.compile(written, _options())
        except re2.error as error:
            cause = error.args[0].decode(errors="replace")
            raise ValueError(f"This is not an RE2 pattern: {cause}.") from None
        return written

    @model_validator(mode="after")
    def _matches_something(self) -> Self:
        if not self.keywords and not self.pattern:
            raise ValueError("A rule needs keywords, a pattern or both.")
        return self

    @property
    def expressions(self) -> list[str]:
        words = "|".join(r"[\s\pZ]+".join(map(re2.escape, keyword.split())) for keyword in self.keywords)
        return list(filter(None, [words and f"(?:^|{_NO_WORD})(?:{words})(?:$|{_NO_WORD})", self.pattern]))

    @property
    def condition(self) -> str:
        return ", ".join([*self.keywords, *([f"/{self.pattern}/"] if self.pattern else [])])


class Rules(Baseline):
    rules: tuple[Rule, ...]
    default: str = ""

    title = "Keyword rules"
    explanation = "The first rule that matches the subject or the text gives the label."
    reads_text = names_labels = True

    @model_validator(mode="after")
    def _has_rules(self) -> Self:
        if not 1 <= len(self.rules) <= MOST_RULES:
            raise ValueError(f"Give between 1 and {MOST_RULES} rules.")
        return self

    @property
    def _conditions(self) -> list[str]:
        return [*(rule.condition for rule in self.rules), "No rule matches"]

    @property
    def _answers(self) -> list[str]:
        return [*(rule.label for rule in self.rules), self.default]

    @property
    def in_words(self) -> list[str]:
        return list(map(route_in_words, self._conditions, self._answers))

    def problems(self, card: Card, question: Question) -> Iterator[str]:
        yield from unknown_answers(card, question, self._answers)
        try:
            self._search()
        except re2.error:
            yield "The rules are too large to run together. Use fewer, or simpler patterns."

    def routes(self, card: Card, question: Question, tickets: Tickets, dev: Dev) -> Routes:
        search, codes = self._search(), answer_codes(card, question)
        rule_of = [position for position, rule in enumerate(self.rules) for _ in rule.expressions]
        taken = [rule_of[min(found)] if (found := search.Match(text)) else len(self.rules) for text in tickets.texts]
        return Routes(
            self._conditions,
            np.array([codes[spelling(answer)] for answer in self._answers]),
            np.array(taken, dtype=np.int64),
        )

    def _search(self) -> Any:
        """One pass over a text finds every rule that matches it."""
        search = re2.Set.SearchSet(_options())
        for rule in self.rules:
            for expression in rule.expressions:
                search.Add(expression)
        search.Compile()
        return search

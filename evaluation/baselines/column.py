"""A column of the tickets, such as the queue that today's routing chose."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import Field

from evaluation.baselines.base import Baseline, Dev, Routes, Tickets, answer_codes, route_in_words, unknown_answers
from evaluation.scoring.inputs import NO_LABEL
from labeling.card import Card, Key, Question, spelling


class TicketColumn(Baseline):
    column: Annotated[str, Field(min_length=1)]
    mapping: dict[Key, str] = Field(default_factory=dict)

    title = "Ticket column"
    explanation = "The label that a column of the ticket names, or else a person."
    names_labels = True

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def in_words(self) -> list[str]:
        return [
            f"Column: {self.column}",
            *(route_in_words(value, label) for value, label in self.mapping.items()),
        ]

    def problems(self, card: Card, question: Question) -> Iterator[str]:
        yield from unknown_answers(card, question, self.mapping.values())
        if len(set(map(spelling, self.mapping))) < len(self.mapping):
            yield "The mapping has a value twice."

    def routes(self, card: Card, question: Question, tickets: Tickets, dev: Dev) -> Routes:
        codes = answer_codes(card, question)
        codes |= {spelling(value): codes[spelling(label)] for value, label in self.mapping.items()}
        cells = tickets.columns[self.column]
        values = {value: position for position, (value, _) in enumerate(Counter(cells).most_common())}
        return Routes(
            [value or "(empty)" for value in values],
            np.array([codes.get(spelling(value), NO_LABEL) for value in values], dtype=np.int64),
            np.array([values[cell] for cell in cells], dtype=np.int64),
        )

"""What every kind of baseline is given, and what it gives back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar

from pydantic import Field

from evaluation.plan_fields import suggestion
from evaluation.predictions.layout import meanings
from evaluation.scoring.inputs import NO_LABEL
from evaluation.scoring.outcomes import Ints
from labeling.card import OUT_OF_SCOPE, Card, Question, spelling
from workspace.documents import Part


@dataclass(frozen=True)
class Tickets:
    """What a baseline may read. Texts and columns are filled only when one of the plan's baselines reads them."""

    count: int
    texts: list[str] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Dev:
    tickets: Tickets
    labels: dict[str, Ints]  # by question


@dataclass(frozen=True)
class Routes:
    """The ways in which a baseline can reach an answer, and the one that each ticket took."""

    names: list[str]
    codes: Ints
    taken: Ints

    @property
    def answers(self) -> Ints:
        return self.codes[self.taken]


class Baseline(Part):
    kind: str
    name: str = Field("", max_length=80)
    question: str = ""

    title: ClassVar[str]
    explanation: ClassVar[str]
    # What a reader must know when it is scored on the tickets that it learned from. Set if it needs dev.
    on_dev: ClassVar[str] = ""
    reads_text: ClassVar[bool] = False
    names_labels: ClassVar[bool] = False  # and so belongs to one question
    is_quick: ClassVar[bool] = True  # enough to be tried while it is typed

    @property
    def called(self) -> str:
        return self.name or self.title

    @property
    def columns(self) -> tuple[str, ...]:
        """The ticket columns that it reads."""
        return ()

    @property
    def in_words(self) -> list[str]:
        """Its settings, for whoever reads the plan."""
        return []

    def problems(self, card: Card, question: Question) -> Iterator[str]:
        return iter(())

    def routes(self, card: Card, question: Question, tickets: Tickets, dev: Dev) -> Routes:
        """On a dev run `tickets` is `dev.tickets`."""
        raise NotImplementedError


def answer_codes(card: Card, question: Question) -> dict[str, int]:
    """By `spelling`, as in a predictions file: nothing, out of scope and the card's words for it all abstain."""
    codes = {key: code for code, key in enumerate(question.label_keys)} | {OUT_OF_SCOPE: NO_LABEL}
    return {word: codes[key] for word, key in meanings(card, question).items()}


def route_in_words(condition: str, answer: str) -> str:
    return f"{condition} → {'a person' if answer in ('', OUT_OF_SCOPE) else answer}"


def unknown_answers(card: Card, question: Question, written: Iterable[str]) -> Iterator[str]:
    known = answer_codes(card, question)
    for name in dict.fromkeys(written):
        if spelling(name) not in known:
            yield f"“{name}” is not a label of “{question.key}”.{suggestion(name, question.titles)}"

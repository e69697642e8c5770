"""What is sent in one call, and all that is kept of it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from evaluation.predictions.layout import meanings
from labeling.card import Card, Question, spelling

BAD_PROBABILITIES = "gave probabilities that do not sum to 1 over the card's labels"


class Message(NamedTuple):
    """All that an endpoint learns of a ticket. Its id could give the answer away."""

    subject: str | None  # None leaves the field out
    text: str


class CallFailed(Exception):
    """Its text completes “the endpoint …”, and never quotes the reply, which could quote a ticket or a key."""


@dataclass(frozen=True)
class Answer:
    label: str | None  # a label's key or out of scope, which abstains; None is a violation
    confidence: float | None = None
    probabilities: dict[str, float] = field(default_factory=dict)  # by label's key


@dataclass(frozen=True)
class Outcome:
    latency_ms: float
    retries: int
    answers: dict[str, Answer]  # by question; empty if the call failed
    failure: str = ""

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        answers = {key: Answer(**answer) for key, answer in data["answers"].items()}
        return cls(data["latency_ms"], data["retries"], answers, data["failure"])


class Labels:
    """Reads a written label as a predictions file's cell would be read."""

    def __init__(self, card: Card, question: Question) -> None:
        self._known = meanings(card, question)

    def key(self, written: object) -> str | None:
        """JSON's null abstains, and its 2 or true may be the key of a label."""
        if isinstance(written, list | dict):
            return None
        return self._known.get(spelling("" if written is None else str(written)))

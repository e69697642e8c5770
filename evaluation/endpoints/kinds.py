"""The kinds of endpoint."""

from collections.abc import Mapping
from typing import Any, ClassVar, Protocol

from evaluation.endpoints.chat_kind import ChatKind
from evaluation.endpoints.json_kind import JsonKind
from evaluation.endpoints.outcomes import Answer, Message
from labeling.card import Card


class Kind(Protocol):
    title: ClassVar[str]
    needs_model: ClassVar[bool]
    gives_confidence: ClassVar[bool]
    prompt: str  # empty if the kind has none

    def __init__(self, card: Card, model: str, parameters: Mapping[str, Any]) -> None: ...

    def request(self, message: Message) -> dict[str, Any]: ...

    def example_reply(self) -> dict[str, Any]: ...

    def read(self, reply: dict[str, Any]) -> dict[str, Answer]:
        """An answer to every question, or `CallFailed`."""


KINDS: dict[str, type[Kind]] = {"json": JsonKind, "chat": ChatKind}

"""A language model behind an OpenAI-compatible chat endpoint."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from json import JSONDecoder
from typing import Any, ClassVar

import orjson

from evaluation.endpoints.outcomes import Answer, CallFailed, Labels, Message
from evaluation.endpoints.prompt import build_prompt, ticket_prompt
from labeling.card import Card, spelling

_DECORATION = " \t\r\n\"'`*“”.,"
_FLAT_OBJECT = re.compile(r"\{[^{}]*\}")
_PAIRS = JSONDecoder(object_pairs_hook=list)  # A dictionary would hide that a question was answered twice.
_ANY_QUESTION = ("label", "answer")


class ChatKind:
    title: ClassVar[str] = "Chat: OpenAI-compatible, prompted with the card"
    needs_model: ClassVar[bool] = True
    gives_confidence: ClassVar[bool] = False

    def __init__(self, card: Card, model: str, parameters: Mapping[str, Any]) -> None:
        self.prompt = build_prompt(card)
        self._card = card
        self._labels = {question.key: Labels(card, question) for question in card.questions}
        self._fixed = {**parameters, "model": model, "stream": False}

    def request(self, message: Message) -> dict[str, Any]:
        ticket = ticket_prompt(self._card, message)
        messages = [{"role": "system", "content": self.prompt}, {"role": "user", "content": ticket}]
        return self._fixed | {"messages": messages}

    def example_reply(self) -> dict[str, Any]:
        content = orjson.dumps({question.key: question.label_keys[0] for question in self._card.questions}).decode()
        return {"choices": [{"message": {"role": "assistant", "content": content}}]}

    def read(self, reply: dict[str, Any]) -> dict[str, Answer]:
        try:
            choice = reply["choices"][0]
            content = choice["message"].get("content") or ""
            said = content.rpartition("</think>")[2].partition("<think>")[0]
        except (LookupError, TypeError, AttributeError):
            raise CallFailed("sent JSON that is not a chat completion") from None
        pairs = list(_in_json(said))
        if choice.get("finish_reason") == "length":  # What is left of a label may be another label.
            said = said.rpartition("\n")[0]
        pairs += _in_lines(said)
        return {key: Answer(self._label(key, pairs, said)) for key in self._labels}

    def _label(self, question: str, pairs: list[tuple[str, Any]], said: str) -> str | None:
        """The one label that was given. Prose is not searched, where “not billing” would read as billing."""
        alone = len(self._labels) == 1
        names = (spelling(question), *(_ANY_QUESTION if alone else ()))
        given = [value for name, value in pairs if spelling(name) in names]
        if alone and not given:
            given = [said]
        found = {self._read(question, value) for value in given}
        return found.pop() if len(found) == 1 else None

    def _read(self, question: str, value: Any) -> str | None:
        labels = self._labels[question]
        if not isinstance(value, str):
            return labels.key(value)
        # As written first, since a key may end in a full stop. Saying nothing is not abstaining.
        forms = (value.strip(), value.strip(_DECORATION))
        return next(filter(None, (labels.key(form) for form in forms if form)), None)


def _in_json(said: str) -> Iterator[tuple[str, Any]]:
    for written in _FLAT_OBJECT.findall(said):
        with suppress(ValueError, RecursionError):
            yield from _PAIRS.decode(written)


def _in_lines(said: str) -> Iterator[tuple[str, str]]:
    """Such as “**Queue:** billing”."""
    for line in _FLAT_OBJECT.sub("", said).splitlines():
        name, _, value = line.partition(":")
        if value.strip(_DECORATION):
            yield name.strip(_DECORATION + "-"), value

"""A classifier behind plain JSON: a ticket goes in, and a label comes out."""

from collections.abc import Mapping
from typing import Any, ClassVar

from evaluation.endpoints.outcomes import BAD_PROBABILITIES, Answer, CallFailed, Labels, Message
from labeling.card import Card

_SUM_SLACK = 0.02


class JsonKind:
    title: ClassVar[str] = "JSON: a ticket in, a label out"
    needs_model: ClassVar[bool] = False
    gives_confidence: ClassVar[bool] = True
    prompt = ""

    def __init__(self, card: Card, model: str, parameters: Mapping[str, Any]) -> None:
        self._questions = card.questions
        self._labels = {question.key: Labels(card, question) for question in card.questions}
        self._fixed = {**parameters, **({"model": model} if model else {})}

    def request(self, message: Message) -> dict[str, Any]:
        return self._fixed | {name: value for name, value in message._asdict().items() if value is not None}

    def example_reply(self) -> dict[str, Any]:
        answers = {each.key: {"label": each.label_keys[0], "confidence": 0.93} for each in self._questions}
        return answers if len(answers) > 1 else answers[self._questions[0].key]

    def read(self, reply: dict[str, Any]) -> dict[str, Answer]:
        if len(self._labels) == 1 and reply.keys() & {"label", "probabilities"}:
            reply = dict.fromkeys(self._labels, reply)
        if missing := [key for key in self._labels if key not in reply]:
            raise CallFailed(f"gave no answer to “{missing[0]}”")
        return {key: _answer(reply[key], labels) for key, labels in self._labels.items()}


def _answer(given: Any, labels: Labels) -> Answer:
    if not isinstance(given, dict):
        return Answer(labels.key(given))
    probabilities = _probabilities(given.get("probabilities"), labels)
    if "label" in given:
        label = labels.key(given["label"])
    elif probabilities:
        label = max(probabilities, key=probabilities.__getitem__)
    else:
        raise CallFailed("gave an answer without a “label”")
    if label is None:
        return Answer(None)
    if given.get("confidence") is not None:
        return Answer(label, _share(given["confidence"]), probabilities)
    return Answer(label, probabilities.get(label, 0.0) if probabilities else None, probabilities)


def _probabilities(given: Any, labels: Labels) -> dict[str, float]:
    if given is None:
        return {}
    found = {labels.key(word): _share(value) for word, value in given.items()} if isinstance(given, dict) else {}
    total = sum(found.values())
    if None in found or abs(total - 1) > _SUM_SLACK:
        raise CallFailed(BAD_PROBABILITIES)
    return {key: value / total for key, value in found.items() if key}


def _share(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise CallFailed("gave a confidence or probability that is not a number from 0 to 1")
    return float(value)

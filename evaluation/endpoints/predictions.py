"""The outcomes of calls, as predictions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evaluation.endpoints.outcomes import Answer, Outcome
from evaluation.predictions import Predictions
from evaluation.predictions.completion import joined
from evaluation.predictions.entries import CONFIDENCE, FAILED, LATENCY, PROBABILITY, VIOLATION, Entries
from labeling.card import Card, spelling
from workspace.text import counted

_NO_ANSWER = Answer(None)


def as_predictions(outcomes: Mapping[str, Outcome], card: Card, facts: dict[str, Any]) -> Predictions:
    keys = sorted(outcomes)
    calls = [outcomes[key] for key in keys]
    questions = {spelling(question.key): _entries(keys, calls, question.key) for question in card.questions}
    failures = Counter(call.failure for call in calls if call.failure)
    notes = [f"On {counted(count, 'ticket')}, the endpoint {cause}." for cause, count in failures.most_common()]
    facts = facts | {"calls": len(calls), "retries": sum(call.retries for call in calls), "failures": dict(failures)}
    return Predictions(dict(sorted(questions.items())), len(keys), notes, facts)


def extended(earlier: Predictions, added: Predictions) -> Predictions:
    """One endpoint's answers to further tickets, with the facts of both series of calls."""
    before, now = earlier.facts, added.facts
    facts = now | {name: before[name] + now[name] for name in ("calls", "retries", "repeated_after_outage")}
    facts["failures"] = dict(Counter(before["failures"]) + Counter(now["failures"]))
    facts["concurrency"] = min(before["concurrency"], now["concurrency"])
    notes = [*added.notes, f"The earlier answers to {counted(before['calls'], 'ticket')} were kept."]
    return replace(joined(_widened(earlier, added), _widened(added, earlier)), notes=notes, facts=facts)


def _widened(own: Predictions, other: Predictions) -> Predictions:
    """A series has a column only if some reply filled it."""

    def with_all_columns(question: str, entries: Entries) -> Entries:
        names, empty = {*entries.numbers, *other.questions[question].numbers}, np.full(len(entries.keys), np.nan)
        return replace(entries, numbers={name: entries.numbers.get(name, empty) for name in sorted(names)})

    return replace(own, questions={name: with_all_columns(name, each) for name, each in own.questions.items()})


def _entries(keys: list[str], calls: Sequence[Outcome], question: str) -> Entries:
    answers = [call.answers.get(question, _NO_ANSWER) for call in calls]
    columns: dict[str, Sequence[float | None]] = {
        LATENCY: [call.latency_ms for call in calls],
        FAILED: [bool(call.failure) for call in calls],
        VIOLATION: [answer.label is None and not call.failure for call, answer in zip(calls, answers, strict=True)],
    }
    if any(answer.confidence is not None for answer in answers):
        columns[CONFIDENCE] = [answer.confidence for answer in answers]
    for label in {label for answer in answers for label in answer.probabilities}:
        columns[PROBABILITY + label] = [answer.probabilities.get(label) for answer in answers]
    numbers = {name: np.array(columns[name], dtype=np.float64) for name in sorted(columns)}
    return Entries(np.arange(1, len(keys) + 1), keys, [answer.label or "" for answer in answers], numbers, [])

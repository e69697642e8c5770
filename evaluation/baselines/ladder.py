"""The ladder: a plan's baselines under their names, after the two that always stand there."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import orjson

from evaluation.baselines.base import Baseline, Dev, Routes, Tickets
from evaluation.baselines.kinds import KINDS, STANDING
from evaluation.plan_fields import find_question, unknown_question
from evaluation.scoring.inputs import NO_LABEL, Answers
from labeling.card import Card, Question, spelling


@dataclass(frozen=True)
class Rung:
    """One baseline as a scorecard shows it. Entries that share a name each answer a question of their own."""

    entries: tuple[Baseline, ...]

    @property
    def name(self) -> str:
        return self.entries[0].called

    @property
    def explanation(self) -> str:
        return " ".join(dict.fromkeys(entry.explanation for entry in self.entries))

    @property
    def on_dev(self) -> str:
        return " ".join(dict.fromkeys(entry.on_dev for entry in self.entries if entry.on_dev))

    @property
    def columns(self) -> list[str]:
        return [column for entry in self.entries for column in entry.columns]

    @property
    def definition(self) -> str:
        """A digest that changes with what the baseline does, and not with its name."""
        entries = [entry.model_dump(mode="json", exclude={"name"}, exclude_defaults=True) for entry in self.entries]
        return hashlib.sha256(orjson.dumps(entries, option=orjson.OPT_SORT_KEYS)).hexdigest()

    def lacks(self, tickets: Tickets, dev: Dev) -> str | None:
        """Why it cannot answer these tickets."""
        if self.on_dev and not dev.tickets.count:
            return "It learns from dev tickets, and this gold set has none."
        empty = [column for column in self.columns if not any(tickets.columns[column])]
        return f"None of these tickets has a value in the column “{empty[0]}”." if empty else None

    def routes(self, card: Card, tickets: Tickets, dev: Dev) -> dict[str, Routes]:
        return {q.key: entry.routes(card, q, tickets, dev) for entry in self.entries for q in _questions(entry, card)}

    def answers(self, card: Card, tickets: Tickets, dev: Dev) -> Answers:
        """A question that no entry answers is left to a person."""
        labels = {question.key: np.full(tickets.count, NO_LABEL) for question in card.questions}
        return Answers(labels | {key: routes.answers for key, routes in self.routes(card, tickets, dev).items()}, {})


def rungs(listed: Sequence[Baseline]) -> dict[str, Rung]:
    """By the `spelling` of their names. Manual triage comes first."""
    own: dict[str, list[Baseline]] = {}
    for entry in listed:
        own.setdefault(spelling(entry.called), []).append(entry)
    standing = {spelling(KINDS[kind].title): [KINDS[kind](kind=kind)] for kind in STANDING}
    return {name: Rung(tuple(entries)) for name, entries in (standing | own).items()}


def ladder_problems(listed: Sequence[Baseline], card: Card) -> Iterator[str]:
    reserved = {spelling(KINDS[kind].title): kind for kind in STANDING}
    answered: set[tuple[str, str]] = set()
    for position, entry in enumerate(listed, 1):
        name, questions = spelling(entry.called), _questions(entry, card)
        own = {(name, question.key) for question in questions}
        if not questions:
            problems = [unknown_question(card, entry.question)]
        elif entry.names_labels and len(questions) > 1:
            problems = ["The card has several questions, so say which one it answers with “question”."]
        elif own & answered or reserved.get(name, entry.kind) != entry.kind:
            problems = [f"Another baseline is already called “{entry.called}”. Give this one a name of its own."]
        else:
            problems = [problem for question in questions for problem in entry.problems(card, question)]
        answered |= own
        yield from (f"Baseline {position}: {problem}" for problem in problems)


def _questions(entry: Baseline, card: Card) -> list[Question]:
    return list(filter(None, [find_question(card, entry.question)]) if entry.question else card.questions)


def tickets_for(
    ladder: Sequence[Rung],
    count: int,
    texts: Callable[[], list[str]],
    columns: Callable[[Collection[str]], dict[str, list[str]]],
) -> Tickets:
    """Reads only what one of these baselines does."""
    reads_text = any(entry.reads_text for rung in ladder for entry in rung.entries)
    return Tickets(count, texts() if reads_text else [], columns({name for rung in ladder for name in rung.columns}))

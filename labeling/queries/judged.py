"""A project's first blind judgments, loaded as arrays for the agreement statistics."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import orjson
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from labeling.card import Card, Question
from labeling.card_history import CardHistory
from labeling.models import Judgment
from labeling.queries.scope import POOLED, Pair, Scope, answers_given, first_judgments, given_under
from labeling.settling import Vote
from labeling.stats.grouping import Ints, renumber
from labeling.stats.ratings import Ratings
from workspace import sql
from workspace.models import Project

T = TypeVar("T", bound=Hashable)


@dataclass(frozen=True)
class Judged:
    card: Card
    version: int
    versions: list[int]  # all that have judgments
    judgments: QuerySet[Judgment]
    people: list[str]
    votes: list[Vote]  # the distinct answers
    item: Ints  # these three have an entry for each judgment
    person: Ints
    vote: Ints

    def answered(self, question: Question) -> Ints:
        """The judgments that gave the question a label."""
        return np.flatnonzero(np.array([question.key in v.labels for v in self.votes], dtype=bool)[self.vote])

    def ratings(self, question: Question) -> Ratings:
        codes = {key: code for code, key in enumerate(question.titles)}
        labels = np.array([codes.get(v.labels.get(question.key, ""), -1) for v in self.votes], dtype=np.int64)
        rows = self.answered(question)
        ordinal = question.scale == "ordinal"
        return Ratings(self.item[rows], self.person[rows], labels[self.vote[rows]], len(codes), ordinal)


def load_judged(project: Project, scope: Scope) -> Judged:
    first, history, version, versions, pooled = first_judgments(project, scope)
    rows = answers_given(project, pooled)
    chosen = slice(None) if version == POOLED else given_under(history.latest.id, rows)
    used, value = renumber(rows.value[chosen])
    people, person = coded([rows.values[each][-1] for each in used])
    answers, vote = coded([rows.values[each][:-1] for each in used])
    votes, card = translated(answers, history), history.latest.card
    return Judged(card, version, versions, first, people, votes, rows.key[chosen], person[value], vote[value])


def confusing(item: Ints, vote: Ints, votes: Sequence[Vote], pair: Pair) -> RawSQL:
    """The items on which one judgment gave the pair's first label and another its second."""
    first, second = (
        item[np.array([each.labels.get(pair.question) == label for each in votes], bool)[vote]]
        for label in (pair.first, pair.second)
    )
    giving, times = np.unique(first, return_counts=True)
    return sql.listed((giving[times > 1] if pair.first == pair.second else giving[np.isin(giving, second)]).tolist())


def translated(answers: Sequence[tuple[int, str, str]], history: CardHistory) -> list[Vote]:
    """From each answer's card, issues and labels as they are stored."""
    return [history.translate(Vote(orjson.loads(i), orjson.loads(given)), card) for card, i, given in answers]


def coded(values: Sequence[T]) -> tuple[list[T], Ints]:
    """The distinct values in order, and each value's position among them."""
    distinct: list[Any] = list(set(values))
    distinct.sort()
    positions = {value: position for position, value in enumerate(distinct)}
    return distinct, np.fromiter(map(positions.__getitem__, values), dtype=np.int64, count=len(values))

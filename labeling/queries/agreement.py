"""How well people agree: the figures for the page, the command and a gold set's manifest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np
import orjson
from django.db.models import TextField
from django.db.models.functions import Cast, Left

from labeling.card import Question
from labeling.queries.judged import Judged, coded, load_judged
from labeling.queries.kept_rows import Row, Rows, kept_rows
from labeling.queries.scope import POOLED, Scope, first_judgments
from labeling.queries.tickets import sliced_columns
from labeling.stats.alpha import alpha
from labeling.stats.cells import Cells
from labeling.stats.confusion import confusions
from labeling.stats.estimate import Estimate
from labeling.stats.grouping import renumber
from labeling.stats.ratings import Ratings
from labeling.stats.reading import reading
from labeling.stats.summary import summarize
from workspace.models import Project

_SEED = 0
MOST_GROUPS = 50
_MOST_DAYS = 21


def seeded_alpha(ratings: Ratings) -> Estimate:
    return alpha(ratings, np.random.default_rng(_SEED))


def question_report(judged: Judged, question: Question, ratings: Ratings) -> dict[str, Any]:
    estimate, summary, keys = seeded_alpha(ratings), summarize(ratings), list(question.titles)
    confused = confusions(ratings)
    pairs = [
        {
            "labels": [keys[pair.first], keys[pair.second]],
            "tickets": pair.tickets,
            "who": [
                {"raters": [judged.people[s.first_rater], judged.people[s.second_rater]], "tickets": s.tickets}
                for s in pair.swaps
            ],
        }
        for pair in confused.pairs
    ]
    return {
        "alpha": asdict(estimate),
        "scale": question.scale,
        **asdict(summary),
        "reading": reading(estimate, summary),
        "confusions": pairs,
        "given_by_two": dict(zip(keys, confused.diagonal, strict=True)),
    }


def agreement_report(project: Project, scope: Scope) -> dict[str, Any]:
    judged = load_judged(project, scope)
    questions = {q.key: question_report(judged, q, judged.ratings(q)) for q in judged.card.questions}
    return {"card_version": judged.version, "card_versions": judged.versions, "questions": questions}


def agreement_facts(project: Project) -> dict[str, Any]:
    """Alpha under each version of the card. For each question, the version with most tickets speaks for the set."""
    measured: list[dict[str, Any]] = []
    for version in first_judgments(project, Scope(POOLED)).versions:
        judged = load_judged(project, Scope(version))
        for question in judged.card.questions:
            ratings = judged.ratings(question)
            summary = summarize(ratings)
            about = {"question": question.key, "card_version": version, "tickets": summary.tickets}
            measured.append(about | {"raw": summary.raw.value, **asdict(seeded_alpha(ratings))})
    fullest = {row["question"]: row for row in sorted(measured, key=lambda row: row["tickets"])}
    return {"alpha": fullest, "by_card_version": [row for row in measured if row["tickets"]]}


@dataclass(frozen=True)
class GroupAgreement:
    name: str
    tickets: int
    raw: Estimate
    alpha: Estimate


def by_slice(project: Project, judged: Judged, ratings: Ratings) -> list[GroupAgreement]:
    """For the commonest values of each slice column."""
    names = sliced_columns(project)
    if not names:
        return []

    def slices(row: Row) -> Row:
        columns = orjson.loads(row[0])
        return tuple(f"{name}={columns.get(name, '')}" for name in names)

    rows = kept_rows(project, judged.judgments, "item__ticket__columns", read=slices)
    return [group for column in zip(*rows.values, strict=True) for group in _by_group(ratings, rows, column)]


def over_time(project: Project, judged: Judged, ratings: Ratings) -> list[GroupAgreement]:
    """By the day on which labeling closed or, once there are many days, by the week."""
    rows = kept_rows(project, judged.judgments, Left(Cast("item__closed_at", TextField()), 10))
    days = [day for (day,) in rows.values]
    if len(days) > _MOST_DAYS:
        days = [f"Week of {day - timedelta(days=day.weekday())}" for day in map(date.fromisoformat, days)]
    return _by_group(ratings, rows, days)


def _by_group(ratings: Ratings, rows: Rows, group_of_value: Sequence[str]) -> list[GroupAgreement]:
    names, codes = coded(group_of_value)
    items, positions = renumber(np.concatenate([rows.key, ratings.tickets]))
    group_of_item = np.full(len(items), len(names))
    group_of_item[positions[: len(rows.key)]] = codes[rows.value]
    group = group_of_item[positions[len(rows.key) :]]
    sizes, groups = np.bincount(group, minlength=len(names))[: len(names)], []
    for code in sorted(np.argsort(-sizes, kind="stable")[: min(MOST_GROUPS, np.count_nonzero(sizes))]):
        part = ratings.where(group == code)
        summary = summarize(part)
        groups.append(GroupAgreement(names[code], summary.tickets, summary.raw, alpha(part, None)))
    return groups


@dataclass(frozen=True)
class IssueAgreement:
    """Tickets judged twice or more, by how the marked issues compare."""

    same_issues: int = 0
    same_label: int = 0  # the issues differ, but precedence gives one label
    missed: int = 0  # an issue in common, and somebody did not mark the one that decided for another
    read_differently: int = 0  # no issue in common


def compare_issues(judged: Judged, question: Question) -> IssueAgreement:
    rows = judged.answered(question)
    cells = Cells.collapse(renumber(judged.item[rows])[1], judged.vote[rows], len(judged.votes)).shared
    kinds: Counter[str] = Counter()
    for pattern, tickets in cells.patterns():
        marked = {frozenset(judged.votes[vote].issues[question.key]) for vote in pattern}
        if len(marked) == 1:
            kinds["same_issues"] += tickets
        elif len({judged.votes[vote].labels[question.key] for vote in pattern}) == 1:
            kinds["same_label"] += tickets
        else:
            kinds["missed" if frozenset.intersection(*marked) else "read_differently"] += tickets
    return IssueAgreement(**kinds)

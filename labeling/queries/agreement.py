"""How well people agree: the figures for the page, the command and a gold set's manifest."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np
import orjson
from django.db.models import TextField
from django.db.models.functions import Cast, Left

from labeling.card import Question
from labeling.queries.judged import Judged, coded, load_judged
from labeling.queries.scope import POOLED, Scope, first_judgments
from labeling.queries.tickets import sliced_columns
from labeling.stats.agreement import confusions, reading, summarize
from labeling.stats.alpha import alpha
from labeling.stats.estimate import Estimate
from labeling.stats.ratings import Ratings
from workspace import sql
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
    rows = sql.raw_rows(judged.judgments.values_list("item", "item__ticket__columns").distinct()) if names else []
    columns = {item: orjson.loads(stored) for item, stored in rows}
    return [
        group
        for name in names
        for group in _by_group(ratings, {item: f"{name}={values.get(name, '')}" for item, values in columns.items()})
    ]


def over_time(judged: Judged, ratings: Ratings) -> list[GroupAgreement]:
    """By the day on which labeling closed or, once there are many days, by the week."""
    day = Left(Cast("item__closed_at", TextField()), 10)
    days = dict(sql.raw_rows(judged.judgments.values_list("item", day).distinct()))
    if len(distinct := set(days.values())) > _MOST_DAYS:
        dates = {text: date.fromisoformat(text) for text in distinct}
        weeks = {text: f"Week of {d - timedelta(days=d.weekday())}" for text, d in dates.items()}
        days = {item: weeks[text] for item, text in days.items()}
    return _by_group(ratings, days)


def _by_group(ratings: Ratings, group_of: dict[int, str]) -> list[GroupAgreement]:
    names, group = coded([group_of.get(item, "") for item in ratings.tickets.tolist()])
    groups = []
    for code in sorted(np.argsort(-np.bincount(group), kind="stable")[:MOST_GROUPS]):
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
    by_item = defaultdict(list)
    for item, vote in zip(judged.item[rows].tolist(), judged.vote[rows].tolist(), strict=True):
        by_item[item].append(vote)
    kinds: Counter[str] = Counter()
    for pattern, tickets in Counter(tuple(votes) for votes in by_item.values() if len(votes) > 1).items():
        marked = {frozenset(judged.votes[vote].issues[question.key]) for vote in pattern}
        if len(marked) == 1:
            kinds["same_issues"] += tickets
        elif len({judged.votes[vote].labels[question.key] for vote in pattern}) == 1:
            kinds["same_label"] += tickets
        else:
            kinds["missed" if frozenset.intersection(*marked) else "read_differently"] += tickets
    return IssueAgreement(**kinds)

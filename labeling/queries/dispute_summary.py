"""Counts of what waits for a lead and of what was decided. They name no ticket."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from django.db.models import BooleanField, Count, Exists, ExpressionWrapper, OuterRef, Q

from labeling.models import Decision, Result, Ticket
from labeling.queries.cards import card_history
from labeling.queries.disputes import for_another_lead, open_disputes
from labeling.queries.judged import translated
from labeling.queries.kept_rows import kept_rows
from labeling.queries.scope import Pair
from labeling.queries.tickets import STANDINGS
from labeling.settling import DISPUTED, Status
from labeling.stats.cells import Cells
from labeling.stats.grouping import renumber
from workspace.models import Project, User

_PAIRS = 10


@dataclass(frozen=True)
class DisputeSummary:
    waiting: int
    for_other_leads: int
    out_for_judgment: int
    identical: int
    by_status: list[tuple[str, int]]
    by_pair: list[tuple[Pair, str, str, int]]  # with the two titles
    by_cause: list[tuple[str, int]]
    audited: int
    audit_changed: int


def count_open_disputes(project: Project, lead: User) -> tuple[Counter[str], int]:
    """By status, and how many of them are for another lead."""
    theirs = ExpressionWrapper(for_another_lead(project, lead), BooleanField())
    rows = kept_rows(project, open_disputes(project), "result__status", theirs)
    statuses: Counter[str] = Counter()
    for_others = 0
    for value, count in enumerate(np.bincount(rows.value).tolist()):
        status, is_theirs = rows.values[value]
        statuses[status] += count
        for_others += count * is_theirs
    return statuses, for_others


def summarize_disputes(project: Project, lead: User) -> DisputeSummary:
    statuses, for_others = count_open_disputes(project, lead)
    # Asked through the decisions, which are far fewer than the results.
    decided = Result.objects.filter(decision__in=Decision.objects.filter(card__project=project))
    causes = decided.filter(decision__audit=False).values_list("decision__cause").annotate(n=Count("pk")).order_by("-n")
    audits = decided.filter(decision__audit=True).aggregate(
        audited=Count("pk"), audit_changed=Count("pk", filter=Q(status=Status.ADJUDICATED))
    )
    return DisputeSummary(
        waiting=statuses.total() - for_others,
        for_other_leads=for_others,
        out_for_judgment=project.results.filter(status__in=DISPUTED).count() - statuses.total(),
        identical=_texts_in_conflict(project),
        by_status=[(Status(status).title, count) for status, count in _most_first(statuses)],
        by_pair=_by_pair(project),
        by_cause=[(str(Decision.Cause(cause).label), count) for cause, count in causes],
        **audits,
    )


def _texts_in_conflict(project: Project) -> int:
    """The count of `conflicting_twins`, without going through every text on each visit."""
    tickets = Ticket.with_staged.filter(project=project)
    twins = tickets.filter(fingerprint=OuterRef("fingerprint")).exclude(pk=OuterRef("pk"))
    rows = kept_rows(project, tickets.filter(Exists(twins), STANDINGS["settled"][1]), "fingerprint", "result__labels")
    kinds = Counter(rows.values[value][0] for value in np.unique(rows.value).tolist())
    return sum(count > 1 for count in kinds.values())


def _by_pair(project: Project) -> list[tuple[Pair, str, str, int]]:
    history = card_history(project)
    differing = open_disputes(project).filter(result__status=Status.DIFFER, result__item__judgments__isnull=False)
    rows = kept_rows(project, differing, *(f"result__item__judgments__{name}" for name in ("card", "issues", "labels")))
    votes = [vote.labels for vote in translated(rows.values, history)]
    titles = {question.key: question.titles for question in history.latest.card.questions}
    pairs: Counter[tuple[str, str, str]] = Counter()
    for pattern, tickets in Cells.collapse(renumber(rows.key)[1], rows.value, len(votes)).patterns():
        for question in titles:
            given = sorted({votes[vote][question] for vote in pattern if question in votes[vote]})
            pairs.update({(question, *pair): tickets for pair in combinations(given, 2)})
    return [(Pair(q, a, b), titles[q][a], titles[q][b], n) for (q, a, b), n in _most_first(pairs)[:_PAIRS]]


def _most_first(counts: Counter[Any]) -> list[tuple[Any, int]]:
    return sorted((+counts).items(), key=lambda entry: (-entry[1], entry[0]))

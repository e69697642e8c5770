"""Counts of what waits for a lead and of what was decided. They name no ticket."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

from django.db.models import Count, Q

from labeling.models import Decision
from labeling.queries.cards import current_card
from labeling.queries.disputes import conflicting_twins, for_another_lead, open_disputes
from labeling.queries.items import votes_on
from labeling.queries.scope import Pair
from labeling.settling import DISPUTED, Status
from workspace import sql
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


def summarize_disputes(project: Project, lead: User) -> DisputeSummary:
    version, disputes = current_card(project), open_disputes(project)
    rows = sql.raw_rows(disputes.values_list("result__status", "result__item"))
    pairs: Counter[tuple[str, str, str]] = Counter()
    for items in sql.batches(item for status, item in rows if status == Status.DIFFER):
        for votes in votes_on(project, version, items).values():
            for question in version.card.questions:
                given = sorted({vote.labels[question.key] for vote in votes if question.key in vote.labels})
                pairs.update((question.key, *pair) for pair in combinations(given, 2))
    titles = {question.key: question.titles for question in version.card.questions}
    decided = project.results.filter(decision__isnull=False)
    causes = decided.filter(decision__audit=False).values_list("decision__cause").annotate(n=Count("pk")).order_by("-n")
    audits = decided.filter(decision__audit=True).aggregate(
        audited=Count("pk"), audit_changed=Count("pk", filter=Q(status=Status.ADJUDICATED))
    )
    theirs = disputes.filter(for_another_lead(project, lead)).count()
    return DisputeSummary(
        waiting=len(rows) - theirs,
        for_other_leads=theirs,
        out_for_judgment=project.results.filter(status__in=DISPUTED).count() - len(rows),
        identical=conflicting_twins(project).count(),
        by_status=[(Status(s).title, n) for s, n in Counter(status for status, _ in rows).most_common()],
        by_pair=[(Pair(q, a, b), titles[q][a], titles[q][b], n) for (q, a, b), n in pairs.most_common(_PAIRS)],
        by_cause=[(str(Decision.Cause(cause).label), count) for cause, count in causes],
        **audits,
    )

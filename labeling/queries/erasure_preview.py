"""What an erasure would take, and who has a copy of it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, QuerySet
from django.utils.crypto import salted_hmac

from labeling.models import Decision, Erasure, GoldTicket, Item, Judgment, Revision, Ticket
from labeling.queries.erasure_scope import Scope
from workspace.models import AuditEvent, Job, Project

# The audited actions that let a gold set's tickets out, and the detail that names the set.
_OF_A_SET = {
    "downloaded a gold set": "name",
    "exported a gold set": "name",
    "downloaded unanswered tickets": "name",
    "downloaded a scorecard's slices": "name",
    "downloaded a decision record": "name",  # It lists slices, which can be people.
    "began to send tickets to an endpoint": "gold_set",
}
_OF_A_TABLE = "downloaded a table"

# What an erasure counts, as a page or a command calls it.
_COUNTS = {
    "tickets": "Tickets",
    "being_labeled": "Of them, taken out of a round",
    "own_notes": "Notes on them",
    "gold_rows": "Their copies in gold sets",
    "examples": "Card examples, in every version",
    "values": "Column values that no other ticket has",
    "files": "Stored exports and uploads",
}


@dataclass(frozen=True)
class Copy:
    who: str
    what: str
    at: datetime


def seal_of(ids: Collection[int]) -> str:
    """Stands for the tickets that a lead has previewed. Keyed, or it would tell which ticket has a hidden value."""
    return salted_hmac("erasure", repr(sorted(ids)), algorithm="sha256").hexdigest()


def next_number(project: Project) -> int:
    return Erasure.objects.filter(project=project).count() + 1


def erasure_counts(scope: Scope) -> dict[str, int]:
    ids = scope.ids
    notes = (
        Judgment.objects.filter(item__ticket__in=ids),
        Revision.objects.filter(judgment__item__ticket__in=ids),
        Decision.objects.filter(ticket__in=ids),
    )
    return {
        "tickets": len(ids),
        "being_labeled": Item.objects.filter(ticket__in=ids, open=True).count(),
        "own_notes": sum(rows.exclude(note="").count() for rows in notes),
        "gold_rows": GoldTicket.objects.filter(ticket__in=ids, gold_set__frozen_at__isnull=False).count(),
        "examples": len(quoting_examples(scope)),
        "values": len(scope.renamed),
        "files": len(stored_files(scope.project)),
    }


def titled(counts: dict[str, int]) -> list[tuple[str, int]]:
    return [(title, counts[name]) for name, title in _COUNTS.items() if name in counts]


def quoting_examples(scope: Scope) -> list[str]:
    labels = (label for card in scope.cards for question in card.questions for label in question.labels)
    examples = dict.fromkeys(example for label in labels for example in label.examples)
    return list(filter(scope.traces.is_quoted_by, examples))


def stored_files(project: Project) -> set[int]:
    """All but the uploads of waiting jobs, which keep no erased ticket and delete the file when they end."""
    uploads = project.jobs.exclude(state=Job.State.QUEUED).values_list("upload", flat=True)
    return {pk for pk in (*uploads, *project.jobs.values_list("download", flat=True)) if pk}


def identical_left(scope: Scope) -> QuerySet[Ticket]:
    """Other tickets with the text of one that is erased."""
    texts = {ticket.fingerprint for ticket in scope.tickets}
    return scope.project.tickets.filter(fingerprint__in=texts).exclude(pk__in=scope.ids)


def copies_of(project: Project, ids: Collection[int], before: datetime) -> list[Copy]:
    """Each time that some of these tickets may have left Goldgate, by the audit trail. The newest first."""
    holding = project.gold_sets.filter(tickets__ticket__in=ids).distinct()
    names = set(holding.values_list("name", flat=True))
    judged = Judgment.objects.filter(item__ticket__in=ids).values_list("item__closed_at", flat=True)
    closed = min(filter(None, judged), default=before)
    events = project.events.filter(Q(action__in=_OF_A_SET) | Q(action=_OF_A_TABLE, at__gte=closed), at__lt=before)
    # In the browser an export is only packed. It leaves when it is downloaded.
    events = events.exclude(action="exported a gold set", user__isnull=False)
    # An event of the first version may not name its set, and is listed in any case.
    return [
        Copy(event.user.username if event.user else "Command line", _told(event), event.at)
        for event in events.select_related("user").order_by("-pk")
        if event.action == _OF_A_TABLE or event.details.get(_OF_A_SET[event.action]) in (*names, None)
    ]


def _told(event: AuditEvent) -> str:
    named = (event.details.get(key) for key in ("table", "name", "gold_set", "url"))
    return f"{event.action.capitalize()}: {', '.join(filter(None, named))}"

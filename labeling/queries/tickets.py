"""Finding tickets by their text, columns, date and standing."""

import re
from datetime import UTC, date, datetime, time

from django.db import connection
from django.db.models import Exists, FilteredRelation, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Collate, StrIndex
from django.db.models.lookups import GreaterThan, IContains

from labeling.models import Item, Ticket
from labeling.settling import DISPUTED, MACHINE_MADE, SETTLED, Status
from workspace.fields import canonical
from workspace.models import Project

BEING_LABELED = Exists(Item.objects.filter(ticket=OuterRef("pk"), open=True))
# An item whose round was closed before anybody had touched it.
RELEASED = Q(open=False, closed_at=None)

STANDINGS = {
    "unlabeled": ("Not labeled", Q(~BEING_LABELED, Q(result=None) | Q(result__status=Status.INCOMPLETE))),
    "labeling": ("Being labeled", Q(BEING_LABELED)),
    "disputed": ("Disputed", Q(~BEING_LABELED, result__status__in=DISPUTED)),
    "settled": ("Settled", Q(~BEING_LABELED, result__status__in=SETTLED)),
}


def in_need_of_labels(project: Project) -> QuerySet[Ticket]:
    """What a new round draws from. Labels made by rules or a model give way to people's."""
    own = FilteredRelation("result", condition=Q(result__project=project))  # PostgreSQL would read every project's.
    wanting = Q(own=None) | Q(own__status__in=[Status.INCOMPLETE, *MACHINE_MADE])
    return project.tickets.alias(own=own).filter(~BEING_LABELED, wanting)


def sliced_columns(project: Project) -> list[str]:
    return list(project.columns.filter(sliced=True).values_list("name", flat=True))


def containing(words: str) -> Q:
    """Tickets whose subject or text holds every word, in any letter case."""
    found = Q()
    for word in words.split():
        if word.isascii():
            # Folding ASCII alone takes PostgreSQL half the time.
            bytewise = "C" if connection.vendor == "postgresql" else "BINARY"
            found &= Q(*(IContains(Collate(field, bytewise), word) for field in ("text", "subject")), _connector=Q.OR)
        else:  # Outside ASCII, SQLite folds no case and PostgreSQL only under some locales.
            pattern = "".join(f"({'|'.join(map(re.escape, {c, c.lower(), c.upper()}))})" for c in word)
            found &= Q(text__regex=pattern) | Q(subject__regex=pattern)
    return found


def having(field: str, key: str, value: str) -> Q:
    """Rows whose flat JSON mapping has this entry. Quotes inside values are escaped, so none can fake it."""
    entry = canonical({key: value})[1:-1]
    stored = Cast(field, TextField())
    return Q(*(GreaterThan(StrIndex(stored, Value(start + entry)), 0) for start in "{,"), _connector=Q.OR)


def created_between(first: date | None, last: date | None) -> Q:
    window = Q()
    if first:
        window &= Q(created__gte=datetime.combine(first, time.min, UTC))
    if last:
        window &= Q(created__lte=datetime.combine(last, time.max, UTC))
    return window

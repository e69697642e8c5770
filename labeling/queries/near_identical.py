"""Which of a project's texts are near-identical."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping

from django.core.cache import cache

from labeling.models import Ticket
from workspace import sql

_KEPT_SECONDS = 3600


def near_identical_texts(tickets: Mapping[str, int]) -> list[list[str]]:
    """The fingerprints that a chain of near-identical pairs links. `tickets` gives a ticket's id for each.

    The answer depends on the texts alone, so a lead who tries other options on the same ones waits only once.
    """
    key = "near-identical:" + hashlib.sha256("".join(sorted(tickets)).encode()).hexdigest()
    return cache.get_or_set(key, lambda: _chains(sorted(tickets.values())), _KEPT_SECONDS) or []


def _chains(tickets: list[int]) -> list[list[str]]:
    from labeling.similar import near_identical_groups  # SciPy would slow the start of every command.

    names: list[str] = []

    def texts() -> Iterator[str]:
        for batch in sql.batches(tickets):
            for name, subject, text in sql.rows_by_id(Ticket, "fingerprint, subject, text", batch):
                if subject or text:
                    names.append(name)
                    yield f"{subject} {text}"

    groups, numbers = defaultdict(list), near_identical_groups(texts()).tolist()
    for name, group in zip(names, numbers, strict=True):
        groups[group].append(name)
    return [group for group in groups.values() if len(group) > 1]

"""Comparing two versions of a gold set."""

from collections.abc import Callable
from functools import partial, wraps
from typing import TypeVar, cast

import orjson
from django.core.cache import cache
from django.db.models import Exists, OuterRef, QuerySet

from labeling.goldset.digest import SPLITS, TEST
from labeling.models import GoldSet, GoldTicket
from labeling.queries.cards import current_card
from labeling.queries.items import votes_on
from labeling.settling import SETTLED
from workspace import sql

T = TypeVar("T")


def _kept(compare: Callable[[GoldSet, GoldSet], T]) -> Callable[[GoldSet, GoldSet], T]:
    """For what reads both sets whole. Only an erasure changes a set, and only a new card what its judgments mean."""

    @wraps(compare)
    def once(one: GoldSet, other: GoldSet) -> T:
        sets = ":".join(f"{each.pk}:{each.frozen_at:%Y%m%d%H%M%S%f}" for each in (one, other))
        key = f"{compare.__name__}:{sets}:{one.project.erasures.count()}:{one.project.cards.count()}"
        return cast(T, cache.get_or_set(key, partial(compare, one, other), timeout=None))

    return once


def _same_text_in(other: GoldSet) -> QuerySet[GoldTicket]:
    return GoldTicket.objects.filter(gold_set=other, fingerprint=OuterRef("fingerprint"))


def share_test_tickets(gold: GoldSet, other: GoldSet) -> bool:
    return gold == other or _share_a_test_text(gold, other)


@_kept
def _share_a_test_text(gold: GoldSet, other: GoldSet) -> bool:
    return gold.tickets.filter(Exists(_same_text_in(other).filter(split=TEST)), split=TEST).exists()


def split_differently(gold: GoldSet, other: GoldSet) -> int:
    return gold.tickets.filter(Exists(_same_text_in(other).exclude(split=OuterRef("split")))).count()


def difference(earlier: GoldSet, later: GoldSet) -> dict[str, QuerySet[GoldTicket]]:
    before = GoldTicket.objects.filter(gold_set=earlier, ticket=OuterRef("ticket"))
    after = GoldTicket.objects.filter(gold_set=later, ticket=OuterRef("ticket"))
    return {
        "added": later.tickets.filter(~Exists(before)),
        "removed": earlier.tickets.filter(~Exists(after)),
        "relabeled": later.tickets.filter(Exists(before.exclude(labels=OuterRef("labels")))),
        "moved": later.tickets.filter(Exists(before.exclude(split=OuterRef("split")))),
    }


@_kept
def difference_counts(earlier: GoldSet, later: GoldSet) -> dict[str, int]:
    return {name: rows.count() for name, rows in difference(earlier, later).items()}


@_kept
def removed_from_test(earlier: GoldSet, later: GoldSet) -> int:
    return difference(earlier, later)["removed"].filter(split=TEST).count()


def earlier_version(gold: GoldSet) -> GoldSet | None:
    return gold.project.gold_sets.filter(number__lt=gold.number).order_by("number").last()


def part_of(gold: GoldSet, part: str) -> QuerySet[GoldTicket]:
    """A split, a source, one kind of difference from the version before, or else the whole set."""
    if part in SETTLED:
        return gold.tickets.filter(source=part)
    if part in SPLITS:
        return gold.tickets.filter(split=part)
    before = earlier_version(gold)
    return (difference(before, gold) if before else {}).get(part, gold.tickets.all())


@_kept
def relabeled_with_hindsight(earlier: GoldSet, later: GoldSet) -> int:
    """Test tickets whose label changed between the two sets, other than to one given in a new blind round."""
    questions = {q.key for q in earlier.card.card.questions} & {q.key for q in later.card.card.questions}
    fields = ("fingerprint", "ticket", "labels", "item")
    by_ticket, by_text = {}, {}
    for text, ticket, labels, item in sql.raw_rows(earlier.tickets.filter(split=TEST).values_list(*fields)):
        by_ticket[ticket] = by_text[text] = labels, item
    blind_since = later.tickets.filter(item__round__number__gt=0, item__closed_at__gt=earlier.frozen_at)
    reviewed = set(blind_since.values_list("item", flat=True))
    changed = []
    for text, ticket, labels, item in sql.raw_rows(later.tickets.filter(split=TEST).values_list(*fields)):
        old, old_item = by_ticket.get(ticket) or by_text.get(text) or (labels, item)
        if old != labels:
            was, now = orjson.loads(old), orjson.loads(labels)
            new = {(key, now[key]) for key in questions if was[key] != now[key]}
            changed.append((item if item in reviewed and item != old_item else 0, new))
    count, current = 0, current_card(later.project)
    for batch in sql.batches(changed):
        votes = votes_on(later.project, current, [item for item, _ in batch])
        count += sum(not new <= {pair for vote in votes[item] for pair in vote.labels.items()} for item, new in batch)
    return count

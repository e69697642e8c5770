"""Reading frozen gold sets, and comparing their versions."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import orjson
from django.db.models import Exists, OuterRef, QuerySet

from labeling.blind import shown_columns
from labeling.goldset.digest import SPLITS, TEST, Digest, GoldRow
from labeling.models import ErasedTicket, GoldSet, GoldTicket
from labeling.queries.cards import current_card
from labeling.queries.items import votes_on
from labeling.queries.populations import told_filter
from labeling.settling import SETTLED
from workspace import sql
from workspace.errors import Conflict, NotFound
from workspace.models import Project, Role

_PAGE = 10_000


def find_gold_set(project: Project, name: str) -> GoldSet:
    gold = project.gold_sets.filter(name=name.strip()).first()
    if gold is None:
        known = ", ".join(project.gold_sets.order_by("number").values_list("name", flat=True))
        raise NotFound(f"There is no gold set “{name}”. " + (f"There is: {known}." if known else "Freeze one first."))
    return gold


def disclosed_facts(gold: GoldSet, role: Role) -> dict[str, Any] | None:
    """A set's facts count its test labels, so they are for leads."""
    return gold.facts | {"rounds": disclosed_rounds(gold)} if role == Role.LEAD else None


def disclosed_rounds(gold: GoldSet) -> list[dict[str, Any]]:
    """Even a finished round can have tickets outside the set, which the reader may still be offered to label."""
    shown = shown_columns(gold.project)

    def told(design: dict[str, Any]) -> dict[str, Any]:
        if "filters" in design:
            return design | {"filters": [told_filter(each, shown) for each in design["filters"]]}
        return design | {"filter": told_filter(design["filter"], shown)} if "filter" in design else design

    return [each | {"design": told(each["design"])} for each in gold.facts["rounds"]]


def erased_in(gold: GoldSet) -> QuerySet[GoldTicket]:
    erased = ErasedTicket.objects.filter(erasure__project=gold.project_id)
    return gold.tickets.filter(ticket__in=erased.values("ticket"))


def erased_count(gold: GoldSet, split: str) -> int:
    return erased_in(gold).filter(split=split).count()


def verified_rows(gold: GoldSet) -> Iterator[GoldRow]:
    """The set's tickets in order of id. Raises at the end if they do not give its digest, so read them all."""
    digest = Digest(gold.card.card, gold.manifest)
    for row in _stored_rows(gold):
        digest.add(row)
        yield row
    if digest.hex() != (gold.digest_after_erasure or gold.digest):
        raise Conflict(f"The gold set “{gold.name}” no longer matches its digest. Restore the database from a backup.")


def present_digest(gold: GoldSet) -> str:
    digest = Digest(gold.card.card, gold.manifest)
    for row in _stored_rows(gold):
        digest.add(row)
    return digest.hex()


def _stored_rows(gold: GoldSet) -> Iterator[GoldRow]:
    erased, parse = dict(erased_in(gold).values_list("pk", "text_digest")), lru_cache(4096)(orjson.loads)
    fields = ("pk", "key", "subject", "text", "split", "labels", "slices", "source", "several", "date", "stratum")
    last = 0
    while rows := sql.raw_rows(gold.tickets.filter(pk__gt=last).order_by("pk").values_list(*fields)[:_PAGE]):
        last = rows[-1][0]
        for pk, key, subject, text, split, labels, slices, source, several, date, stratum in rows:
            gone = "" if subject or text else erased.get(pk, "")
            yield GoldRow(
                key, subject, text, split, parse(labels), parse(slices), source, parse(several), gone, date, stratum
            )


def _same_text_in(other: GoldSet) -> QuerySet[GoldTicket]:
    return GoldTicket.objects.filter(gold_set=other, fingerprint=OuterRef("fingerprint"))


def share_test_tickets(gold: GoldSet, other: GoldSet) -> bool:
    return gold == other or gold.tickets.filter(Exists(_same_text_in(other).filter(split=TEST)), split=TEST).exists()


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

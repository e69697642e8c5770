"""Reading frozen gold sets."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import orjson
from django.db.models import QuerySet

from labeling.blind import shown_columns
from labeling.goldset.digest import Digest, GoldRow
from labeling.models import ErasedTicket, GoldSet, GoldTicket
from labeling.queries.populations import told_filter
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

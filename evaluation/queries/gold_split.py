"""A stored gold set, as a run reads it."""

from collections.abc import Collection, Iterator
from operator import itemgetter
from typing import Any

import orjson
from django.db.models import QuerySet

from evaluation.examination.gold import GoldSplit, Labeled, as_splits, unfit_labels, whole_text
from labeling.models import GoldSet, GoldTicket
from labeling.queries.gold_sets import verified_rows
from labeling.settling import MACHINE_MADE
from workspace import sql


def load_splits(gold: GoldSet) -> dict[str, GoldSplit]:
    """Both splits, once the digest has been checked."""
    return as_splits(gold.card.card, gold.facts, verified_rows(gold))


def in_order(gold: GoldSet, split: str) -> QuerySet[GoldTicket]:
    return gold.tickets.filter(split=split).order_by("pk")


def read_split(gold: GoldSet, split: str) -> GoldSplit:
    """For looking into a finished run. It reads no text, so it cannot check the digest."""
    return split_of(gold, in_order(gold, split))


def split_of(gold: GoldSet, tickets: QuerySet[GoldTicket]) -> GoldSplit:
    rows = sql.raw_rows(tickets.values_list("key", "source", "stratum", "labels", "slices", "several"))
    keys, sources, strata, *written = (list(map(itemgetter(column), rows)) for column in range(6))
    labels, slices, several = map(_parsed, written)
    return Labeled(keys, labels, slices, sources, several, strata).as_split(gold.card.card, gold.facts)


def _parsed(cells: list[str]) -> list[Any]:
    known = {cell: orjson.loads(cell) for cell in set(cells)}
    return list(map(known.__getitem__, cells))


def texts_of(tickets: QuerySet[GoldTicket]) -> list[str]:
    return [whole_text(*parts) for parts in sql.raw_rows(tickets.values_list("subject", "text"))]


def columns_of(tickets: QuerySet[Any], names: Collection[str], field: str = "ticket__columns") -> dict[str, list[str]]:
    rows = [orjson.loads(cells) for (cells,) in sql.raw_rows(tickets.values_list(field))] if names else []
    return {name: [row.get(name, "") for row in rows] for name in names}


def gold_caveats(gold: GoldSet, split: str) -> Iterator[str]:
    machine_made = 0
    if not gold.facts["sources"].keys().isdisjoint(MACHINE_MADE):  # Counting reads the whole set.
        machine_made = gold.tickets.filter(split=split, source__in=MACHINE_MADE).count()
    return unfit_labels(gold.facts, machine_made)

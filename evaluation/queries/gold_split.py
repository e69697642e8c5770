"""A gold set in the form that scoring takes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import orjson
from django.db.models import QuerySet

from evaluation.plan import Plan
from evaluation.scoring.inputs import NO_LABEL, Split
from labeling.card import OUT_OF_SCOPE
from labeling.goldset.digest import DEV, SPLITS, TEST, GoldRow
from labeling.models import GoldSet, GoldTicket
from labeling.queries.gold_sets import verified_rows
from labeling.settling import MACHINE_MADE
from workspace import sql
from workspace.text import counted


@dataclass(frozen=True)
class GoldSplit:
    keys: list[str]
    split: Split


def load_splits(gold: GoldSet) -> dict[str, GoldSplit]:
    """Both splits, once the digest has been checked."""
    rows: dict[str, list[GoldRow]] = {split: [] for split in SPLITS}
    for row in verified_rows(gold):
        rows[row.split].append(GoldRow(row.key, "", "", *row[3:]))
    return {name: GoldSplit([row.key for row in part], _split(gold, part)) for name, part in rows.items()}


def read_split(gold: GoldSet, split: str) -> GoldSplit:
    """For looking into a finished run. It reads no text, so it cannot check the digest."""
    return split_of(gold, gold.tickets.filter(split=split).order_by("pk"))


def split_of(gold: GoldSet, tickets: QuerySet[GoldTicket]) -> GoldSplit:
    stored = tickets.values_list("key", "split", "labels", "slices", "source", "several")
    parse = lru_cache(4096)(orjson.loads)
    rows = [
        GoldRow(key, "", "", split, parse(labels), parse(slices), source, parse(several))
        for key, split, labels, slices, source, several in sql.raw_rows(stored)
    ]
    return GoldSplit([row.key for row in rows], _split(gold, rows))


def _split(gold: GoldSet, rows: list[GoldRow]) -> Split:
    labels, several = {}, {}
    for question in gold.card.card.questions:
        codes = {key: code for code, key in enumerate(question.label_keys)} | {OUT_OF_SCOPE: NO_LABEL}
        given = [codes[row.labels[question.key]] for row in rows if row.labels]
        labels[question.key] = np.array(given, dtype=np.int64)
        several[question.key] = np.array([question.key in row.several for row in rows], dtype=bool)
    columns = {name: [row.slices[name] for row in rows] for name in gold.facts["slice_columns"]}
    return Split(labels, columns, [row.source for row in rows], several)


def splits_to_answer(plan: Plan, split: str) -> tuple[str, ...]:
    """The splits on which a run needs the candidate's answers."""
    return (DEV, TEST) if split == TEST and plan.tunes else (split,)


def gold_caveats(gold: GoldSet, split: str) -> Iterator[str]:
    """Why no candidate can pass on these tickets."""
    if disputes := gold.facts["left_out"]["disputes"]:
        yield f"The gold set left out {counted(disputes, 'disputed ticket')}, which makes it easier than real traffic."
    if machine_made := gold.tickets.filter(split=split, source__in=MACHINE_MADE).count():
        yield f"The labels of {counted(machine_made, 'ticket')} came from rules or a model, not from people."

"""A ticket as a line of an export's JSONL files."""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import Any

import orjson

from labeling.card import Card
from labeling.goldset.digest import TEST, GoldRow
from labeling.settling import SETTLED
from workspace.tables.limits import MAX_ID_CHARACTERS


def stratum_weights(facts: Mapping[str, Any]) -> dict[int, float]:
    """How many tickets of the population each test ticket of a stratum stands for. Empty without a design."""
    strata = facts["design"]["strata"] if facts.get("design") else ()
    return {each["stratum"]: each["population"] / each["test"] for each in strata if each["test"]}


def as_line(row: GoldRow, weights: Mapping[int, float]) -> bytes:
    line: dict[str, Any] = {"id": row.key, "subject": row.subject, "text": row.text, "slices": row.slices}
    if row.labels:
        line["labels"], line["source"], line["several_issues"] = row.labels, row.source, row.several
    if row.date:
        line["date"] = row.date
    if weights:
        line["stratum"], line["weight"] = row.stratum or None, weights.get(row.stratum)
    if row.erased:
        line["erased"] = row.erased
    return orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)


def from_line(written: bytes, split: str) -> GoldRow:
    line = orjson.loads(written)
    return GoldRow(
        key=line["id"],
        subject=line["subject"],
        text=line["text"],
        split=split,
        labels=line.get("labels"),
        slices=line["slices"],
        source=line.get("source", ""),
        several=line.get("several_issues", []),
        erased=line.get("erased", ""),
        date=line.get("date", ""),
        stratum=line.get("stratum") or 0,
    )


def is_sound(row: GoldRow, card: Card, columns: set[str], strata: Collection[int], labeled: bool) -> bool:
    """Whether Goldgate could have written it. Anyone can compute a digest, so a matching one does not say."""
    texts = "".join((row.key, row.subject, row.text, row.erased, row.date, *row.slices.values()))
    if "\0" in texts or not 0 < len(row.key) <= MAX_ID_CHARACTERS or row.slices.keys() != columns:
        return False
    if row.erased and (row.subject or row.text or len(row.erased) != 64):  # Such a text would go unchecked.
        return False
    if row.date and datetime.fromisoformat(row.date).astimezone(UTC).isoformat() != row.date:
        return False
    if row.stratum not in (strata if strata and row.split == TEST else [0]):
        return False
    if not (labeled and row.labels):
        return not labeled and row.labels is None
    known = len(row.labels) == len(card.questions) and all(row.labels[q.key] in q.titles for q in card.questions)
    return known and row.source in SETTLED and isinstance(row.several, list) and row.labels.keys() >= set(row.several)

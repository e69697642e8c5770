"""A ticket's row in a gold set, as freezing and importing both store it."""

from typing import Any

from labeling.goldset.digest import Digest, GoldRow
from labeling.models import GoldSet
from workspace.fields import canonical

GOLD_COLUMNS = (
    *("gold_set_id", "ticket_id", "item_id", "fingerprint", "text_digest", "key", "subject", "text", "split"),
    *("labels", "slices", "source", "several", "date", "stratum"),
)


def gold_copy(
    gold: GoldSet, digest: Digest, row: GoldRow, ticket: int, item: int | None, fingerprint: str
) -> tuple[Any, ...]:
    """Adds the row to the digest, so call it in order of id."""
    return (
        *(gold.pk, ticket, item, fingerprint, digest.add(row), row.key, row.subject, row.text, row.split),
        *(canonical(row.labels), canonical(row.slices), row.source, canonical(row.several), row.date, row.stratum),
    )

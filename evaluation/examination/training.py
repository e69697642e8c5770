"""What a candidate's training file, or the examples in its prompt, have in common with a gold set."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from evaluation.examination.gold import Gold, GoldSplit
from evaluation.examination.ticket_files import read_ticket_file, subjects_and_texts, whole_texts
from evaluation.scoring.slices import SEEN, TRAINING, TRAINING_TEXT, UNSEEN
from labeling.card import spelling
from labeling.texts import fingerprint
from workspace.tables.table import Table, as_number

_NO_VALUE = "unknown"


@dataclass(frozen=True)
class Overlap:
    """It names gold tickets by id, and keeps nothing of the file but its digest."""

    digest: str
    rows: int
    identical: list[str] | None  # None if the file has no texts
    near: list[str]
    seen: dict[str, list[str]]  # by slice column: the tickets whose value occurs in the file

    def added_to(self, gold: GoldSplit) -> GoldSplit:
        """With a column “training.…” for the text and for each column that the file has."""

        def column(keys: Iterable[str], values: list[str]) -> list[str]:
            found = set(keys)
            pairs = zip(gold.keys, values, strict=True)
            return [SEEN if key in found else UNSEEN if value else _NO_VALUE for key, value in pairs]

        own = gold.split.columns
        added = {TRAINING + name: column(keys, own[name]) for name, keys in self.seen.items() if name in own}
        if self.identical is not None:
            added[TRAINING_TEXT] = column([*self.identical, *self.near], gold.keys)
        return replace(gold, split=replace(gold.split, columns=own | added))

    def account(self, keys: list[str]) -> dict[str, Any]:
        """{digest, rows, identical, near}. The last two count these tickets, and are null without texts."""
        counts = {
            name: None if self.identical is None else len(set(keys).intersection(found or ()))
            for name, found in (("identical", self.identical), ("near", self.near))
        }
        return {"digest": self.digest, "rows": self.rows, **counts}


def read_training(data: bytes, filename: str, gold: Gold) -> Overlap:
    keys = [key for part in gold.splits.values() for key in part.keys]
    table, columns = read_ticket_file(data, filename, gold)
    texts, seen = _trained_on(table), {}
    for name, cells in columns.items():
        values = [value for part in gold.splits.values() for value in part.split.columns[name]]
        found = _among(values, cells)
        seen[name] = [key for key, value in zip(keys, values, strict=True) if value in found]
    digest = f"sha256:{hashlib.sha256(data).hexdigest()}"
    if not texts:
        if not seen:
            raise table.lacks("“text” column with any text, and none of the gold set's slice columns")
        return Overlap(digest, len(table.rows), None, [], seen)
    identical, near = _repeated([text for split in gold.splits for text in gold.texts(split)], texts)
    return Overlap(digest, len(table.rows), [keys[i] for i in identical], [keys[i] for i in near], seen)


def _trained_on(table: Table) -> list[str]:
    """With and without their subjects. Subjects alone would match nothing, and so pass for a clean file."""
    subjects, texts = subjects_and_texts(table)
    bodies = [text for text in texts if text.strip()]
    return [*bodies, *whole_texts(subjects, texts)] if bodies and subjects else bodies


def _among(values: list[str], cells: list[str]) -> set[str]:
    """Matched loosely, because a missed match would pass a seen group off as unseen."""
    known = {as_number(spelling(cell)) for cell in set(cells)}
    return {value for value in set(values) if value and as_number(spelling(value)) in known}


def _repeated(own: list[str], others: list[str]) -> tuple[list[int], list[int]]:
    """The positions of the identical texts, and of the near-identical ones.

    A training file may hold a ticket without its subject, so what follows the first line is tried too.
    """
    from labeling.similar import near_identical  # It loads SciPy's sparse arrays.

    forms = [(place, text) for place, text in enumerate(own) if text.strip()]
    forms += [(place, rest) for place, text in forms if (rest := text.partition("\n")[2]).strip()]
    prints = set(map(fingerprint, others))
    identical = {place for place, text in forms if fingerprint(text) in prints}
    forms = [(place, text) for place, text in forms if place not in identical]
    matches = near_identical([text for _, text in forms], others).tolist()
    return sorted(identical), sorted({place for (place, _), match in zip(forms, matches, strict=True) if match >= 0})

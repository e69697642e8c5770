"""Which ticket each row of a labels file is about."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from labeling.texts import fingerprint
from workspace.tables.faults import quoted
from workspace.tables.table import Table

# Gives the ids of the stored tickets, in order, by the fingerprint of their text.
StoredTexts = Callable[[], Mapping[str, Sequence[str]]]


def ids_by_text(table: Table, header: str, askers: Iterable[object], stored: StoredTexts) -> list[str]:
    """Identical texts are paired with their tickets in order, afresh for each rater and question (`askers`)."""
    tickets, keys = stored(), []
    seen: Counter[object] = Counter()
    for row, text, asker in zip(table.rows, table.columns[header], askers, strict=True):
        mark = fingerprint(text)
        alike = tickets.get(mark, ())
        if not alike:
            table.faults.add(row, "No ticket has this text. Import the tickets first.")
        keys.append(alike[min(seen[mark, asker], len(alike) - 1)] if alike else "")
        seen[mark, asker] += 1
    return keys


def check_texts(table: Table, header: str, keys: Sequence[str], stored: StoredTexts) -> None:
    """Other tools number tickets anew, and their numbers would put labels on the wrong tickets."""
    tickets = {mark: dict.fromkeys(alike) for mark, alike in stored().items()}
    for row, key, text in zip(table.rows, keys, table.columns[header], strict=True):
        if text.strip() and (alike := tickets.get(fingerprint(text))) and key not in alike:
            table.faults.add(
                row,
                f"Its id is {quoted(key)}, but its text is that of ticket {quoted(next(iter(alike)))}. "
                "To match by text, choose no id column (--id -).",
            )

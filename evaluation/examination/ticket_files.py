"""A file of other tickets, which is held against a gold set's."""

from collections.abc import Iterable
from copy import copy

from evaluation.examination.gold import Gold, whole_text
from labeling.files.columns import ColumnChoice, name_exported_slices, resolve
from workspace.tables.read import read_table
from workspace.tables.table import Table


def read_ticket_file(
    data: bytes, filename: str, gold: Gold, headers: Iterable[str] = ()
) -> tuple[Table, dict[str, list[str]]]:
    """The table, and its cells in those of the gold set's slice columns that it has."""
    names = list(next(iter(gold.splits.values())).split.columns)
    table = read_table(data, filename, [*ColumnChoice().headers(), *names, *headers])
    table.refuse_bad_rows()
    renamed = copy(table)  # Or an exported slice named “confidence” would pass for a prediction's.
    name_exported_slices(renamed)
    return table, {name: renamed.trimmed(header) for name in names if (header := renamed.find([name]))}


def subjects_and_texts(table: Table) -> tuple[list[str], list[str]]:
    """Each is empty if the file has no such column."""
    found = resolve(ColumnChoice(), table)
    return table.columns[found.subject] if found.subject else [], table.columns[found.text] if found.text else []


def whole_texts(subjects: list[str], texts: list[str]) -> list[str]:
    return list(map(whole_text, subjects, texts)) if subjects and texts else subjects or texts

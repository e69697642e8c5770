"""A split as a table for spreadsheets."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from labeling.card import Question
from labeling.goldset.digest import GoldRow
from workspace.tables.write import CSV_END, csv_cells


class Sheet:
    def __init__(self, questions: Sequence[Question], columns: list[str], weights: Mapping[int, float]) -> None:
        self._questions, self._columns, self._weights = [each.key for each in questions], columns, weights
        first, last = ["id", "subject", "text", "date"], ["stratum", "weight"] if weights else []
        source = ["source"] if questions else []
        labels = _apart("label", self._questions, [*first, *source, *last])
        own = [*first, *labels, *source]
        self.header = [*own, *_apart("slice", columns, own + last), *last]
        self._rest = lru_cache(4096)(self._rest_of_line)  # Most tickets share it with many others.

    def line(self, row: GoldRow) -> str:
        labels = (*map(row.labels.get, self._questions), row.source) if row.labels else ()
        rest = self._rest(row.stratum, *labels, *map(row.slices.get, self._columns))
        return csv_cells((row.key, row.subject, row.text, row.date)) + rest

    def _rest_of_line(self, stratum: int, *cells: str) -> str:
        if self._weights:
            cells += (str(stratum), str(self._weights[stratum])) if stratum else ("", "")
        return csv_cells(("", *cells)) + CSV_END


def _apart(kind: str, names: list[str], taken: list[str]) -> list[str]:
    folded = {name.casefold() for name in taken}
    return [f"{kind}.{name}" if name.casefold() in folded else name for name in names]

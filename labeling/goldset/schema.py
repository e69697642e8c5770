"""The YAML above an export's README, which tells Hugging Face `datasets` what to read and as which type."""

import re
from collections.abc import Iterable
from typing import Any

import yaml

from labeling.card import Card
from labeling.goldset.digest import SPLITS, GoldRow

# Arrow reads a column of these as times, even when it is declared as text, and then spells them its own way.
# Declared as JSON, it is left alone.
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d[\d:.+Z-]*)?")
_TEXTS = ("id", "subject", "text")


class Schema:
    def __init__(self) -> None:
        self._only_dates = {split: [0, 1, 2] for split in SPLITS}  # positions in _TEXTS
        self._a_dated_slice: list[str] = []
        self._has_dates = False

    def add(self, row: GoldRow) -> None:
        if so_far := self._only_dates[row.split]:
            so_far[:] = [position for position in so_far if _DATE.fullmatch(row[:3][position])]
        for value in row.slices.values():
            if "-" in value and _DATE.fullmatch(value):
                self._a_dated_slice = [value]
        if row.date:
            self._has_dates = True

    def header(self, card: Card, manifest: dict[str, Any]) -> str:
        dated = {_TEXTS[position] for split in SPLITS if manifest[split] for position in self._only_dates[split]}
        features = [{"name": name, "dtype": "json" if name in dated else "string"} for name in _TEXTS]
        features.append(_mapping("slices", manifest["slice_columns"], self._a_dated_slice))
        if manifest["contents"] != "inputs":
            keys = (key for question in card.questions for key in question.label_keys)
            features.append(_mapping("labels", [question.key for question in card.questions], keys))
            features += {"name": "source", "dtype": "string"}, {"name": "several_issues", "sequence": "string"}
        if self._has_dates:
            features.append({"name": "date", "dtype": "timestamp[us, tz=UTC]"})
        if manifest.get("design"):
            features += {"name": "stratum", "dtype": "int64"}, {"name": "weight", "dtype": "float64"}
        if any(manifest["erased"].values()):
            features.append({"name": "erased", "dtype": "string"})
        files = [{"split": split, "path": f"{split}.jsonl"} for split in SPLITS if manifest[split]]
        told = {"configs": [{"config_name": "default", "data_files": files}], "dataset_info": {"features": features}}
        return f"---\n{yaml.safe_dump(told, sort_keys=False)}---\n\n"


def _mapping(name: str, keys: list[str], values: Iterable[str]) -> dict[str, Any]:
    if any(map(_DATE.fullmatch, values)):
        return {"name": name, "dtype": "json"}
    return {"name": name, "struct": [{"name": key, "dtype": "string"} for key in keys]}

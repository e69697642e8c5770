"""Scoring on an exported gold set, with no server or database."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from evaluation.examination.examine import examine
from evaluation.examination.gold import GoldSplit, SecondRuler, as_splits, check_fit, unfit_labels, whole_text
from evaluation.examination.past import Past
from evaluation.examination.submission import Evidence, File
from evaluation.plan import Plan
from evaluation.predictions import read_predictions
from labeling.goldset.digest import DEV, SPLITS, TEST
from labeling.goldset.verify import Export
from labeling.settling import MACHINE_MADE
from workspace.errors import Invalid

NO_ATTEMPTS = (
    "Scoring an export counts no attempts and knows no earlier result, so it cannot tell a retry from a first try. "
    "Only a run in the project is ground to ship."
)


class ExportedGold:
    """It keeps none of the export's rows, whose memory the predictions can then have."""

    def __init__(self, export: Export) -> None:
        self.card, self.manifest, self.digest = export.card, export.manifest, export.manifest["digest"]
        self.splits: Mapping[str, GoldSplit] = as_splits(self.card, self.manifest, export.rows)
        self._texts, self._dates, self._erased, self._values = {}, {}, {}, {}
        for split in SPLITS:
            rows = [row for row in export.rows if row.split == split]
            self._values[split] = {name: {row.slices[name] for row in rows} for name in self.manifest["slice_columns"]}
            rows = [row for row in rows if row.labels]
            self._texts[split] = [row.subject for row in rows], [row.text for row in rows]
            self._dates[split] = [row.date for row in rows]
            self._erased[split] = sum(bool(row.erased) for row in rows)

    def texts(self, split: str) -> list[str]:
        return list(map(whole_text, *self._texts[split]))

    def dates(self, split: str) -> list[str]:
        return self._dates[split]

    def columns(self, split: str, names: Collection[str]) -> dict[str, list[str]]:
        """An export holds only the columns that are slices."""
        part = self.splits[split]
        return {name: part.split.columns.get(name) or [""] * len(part.keys) for name in names}

    def values_outside(self, split: str, column: str) -> set[str]:
        return {value for other in SPLITS if other != split for value in self._values[other][column]}

    def caveats(self, split: str) -> Iterable[str]:
        return unfit_labels(self.manifest, sum(map(self.splits[split].split.sources.count, MACHINE_MADE)))

    def erased(self, split: str) -> int:
        return self._erased[split]

    @property
    def second_ruler(self) -> SecondRuler | None:
        return None


def score_export(
    gold: ExportedGold, plan: Plan, split: str, predictions: File, files: Mapping[str, File]
) -> dict[str, Any]:
    """The scorecard that a first attempt in the project would get."""
    manifest = gold.manifest
    if split in SPLITS and len(gold.splits[split].keys) < manifest[split]:
        other = " Score on dev instead." if split == TEST and gold.splits[DEV].keys else ""
        raise Invalid(f"This export withholds the labels of {split}.{other}")
    check_fit(plan, gold.card, manifest["name"], manifest, manifest["slice_columns"], split)
    read = read_predictions(*predictions, gold.card)
    scorecard = examine(gold, plan, split, read, Evidence().with_files(files, gold), Past()).scorecard
    return scorecard | {"attempt": None, "action": "", "counts_attempts": False, "notes": [*read.notes, NO_ATTEMPTS]}

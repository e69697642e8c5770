"""Scoring on an exported gold set, with no server or database."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from evaluation.examination.examine import examine
from evaluation.examination.gold import GoldSplit, SecondRuler, as_split, check_fit, unfit_labels, whole_text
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
    def __init__(self, export: Export) -> None:
        self._manifest, self._all = export.manifest, export.rows
        self._rows = {name: [row for row in export.rows if row.split == name and row.labels] for name in SPLITS}
        self.card, self.digest = export.card, export.manifest["digest"]
        self.splits: Mapping[str, GoldSplit] = {
            name: as_split(self.card, export.manifest, rows) for name, rows in self._rows.items()
        }

    def texts(self, split: str) -> list[str]:
        return [whole_text(row.subject, row.text) for row in self._rows[split]]

    def dates(self, split: str) -> list[str]:
        return [row.date for row in self._rows[split]]

    def columns(self, split: str, names: Collection[str]) -> dict[str, list[str]]:
        """An export holds only the columns that are slices."""
        return {name: [row.slices.get(name, "") for row in self._rows[split]] for name in names}

    def values_outside(self, split: str, column: str) -> set[str]:
        return {row.slices[column] for row in self._all if row.split != split}

    def caveats(self, split: str) -> Iterable[str]:
        machine_made = sum(row.source in MACHINE_MADE for row in self._rows[split])
        return unfit_labels(self._manifest, machine_made)

    def erased(self, split: str) -> int:
        return sum(bool(row.erased) for row in self._rows[split])

    def second_ruler(self) -> SecondRuler | None:
        return None


def score_export(
    export: Export, plan: Plan, split: str, predictions: File, files: Mapping[str, File]
) -> dict[str, Any]:
    """The scorecard that a first attempt in the project would get."""
    manifest, gold = export.manifest, ExportedGold(export)
    if split in SPLITS and len(gold.splits[split].keys) < manifest[split]:
        other = " Score on dev instead." if split == TEST and gold.splits[DEV].keys else ""
        raise Invalid(f"This export withholds the labels of {split}.{other}")
    check_fit(plan, gold.card, manifest["name"], manifest, manifest["slice_columns"], split)
    read = read_predictions(*predictions, gold.card)
    scorecard = examine(gold, plan, split, read, Evidence().with_files(files, gold), Past()).scorecard
    return scorecard | {"attempt": None, "action": "", "counts_attempts": False, "notes": [*read.notes, NO_ATTEMPTS]}

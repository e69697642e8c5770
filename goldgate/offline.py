"""Scoring in a notebook or a script, with no server or database."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import orjson

from evaluation.examination.exported import ExportedGold, score_export
from evaluation.examination.submission import AGAINST, RECENT, TRAINING, File
from evaluation.plan import Plan
from labeling.goldset.verify import read_folder
from workspace.errors import Invalid

__all__ = ["Invalid", "score"]

Location = str | os.PathLike[str]
Rows = Location | Iterable[Mapping[str, Any]]  # or a pandas DataFrame


def score(
    export: Location,
    plan: Location | Mapping[str, Any],
    predictions: Rows,
    *,
    split: str = "test",
    against: Rows | None = None,
    training: Rows | None = None,
    recent: Rows | None = None,
) -> dict[str, Any]:
    """The scorecard of these predictions on an exported gold set. It counts no attempts.

    Raises `Invalid`, with the cause, where `goldgate score` would refuse.
    """
    read = Plan.from_data(dict(plan)) if isinstance(plan, Mapping) else Plan.read_file(Path(plan))
    given = {AGAINST: against, TRAINING: training, RECENT: recent}
    files = {kind: _file(rows, kind) for kind, rows in given.items() if rows is not None}
    gold = ExportedGold(read_folder(Path(export)))
    return score_export(gold, read, split, _file(predictions, "predictions"), files)


def _file(rows: Rows, name: str) -> File:
    if isinstance(rows, str | os.PathLike):
        return Path(rows).read_bytes(), Path(rows).name
    if hasattr(rows, "to_csv"):
        return rows.to_csv(index=any(getattr(rows, "index").names)).encode(), name  # noqa: B009
    return orjson.dumps(list(rows), default=str, option=orjson.OPT_SERIALIZE_NUMPY), name

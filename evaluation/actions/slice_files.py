"""Letting a scorecard's slices out as a table."""

import tempfile
from pathlib import Path

from evaluation.models import Run
from evaluation.queries.disclosure import disclosed
from workspace.access import READERS, Actor, audit, writing
from workspace.tables.write import check_format, write_table

_COUNTS = ("total", "answered", "correct", "wrong", "abstained", "fallback", "fallback_answered")


def download_slices(actor: Actor, run: Run, file_type: str) -> bytes:
    """The rows that the actor's role may read on the scorecard."""
    check_format(file_type)
    with writing(actor, run.project, READERS) as role:
        audit(actor, run.project, "downloaded a scorecard's slices", run=run.number, name=run.gold_set.name)
    rows = [
        {name: value for name, value in row.items() if name != "weighted"}
        | {f"weighted_{name}": row["weighted"][name] for name in _COUNTS if "weighted" in row}
        for row in disclosed(run, role)["slices"]
    ]
    header = list(dict.fromkeys(["question", "slice", *_COUNTS, *(name for row in rows for name in row)]))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"slices.{file_type}")
        write_table(path, header, ([row.get(name) for name in header] for row in rows))
        return path.read_bytes()

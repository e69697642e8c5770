"""What the jobs that import tickets and labels share: reading the upload, and accounting for every row."""

import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from labeling.actions.import_drafts import delete_files
from labeling.models import ImportDraft
from labeling.queries.imports import EXPIRED
from workspace.access import LEADS, Actor, audit, writing
from workspace.errors import MAX_LISTED_PROBLEMS, Conflict, Invalid, NotFound
from workspace.jobs.claim import Claim
from workspace.jobs.files import file_parts, store_file
from workspace.models import Job, StoredFile
from workspace.tables.read import Progress
from workspace.tables.table import Table
from workspace.tables.write import write_csv
from workspace.text import counted

ERASED = "This ticket was erased, and cannot be imported again."


def uploaded(claim: Claim) -> tuple[bytes, str]:
    if claim.job.upload_id:
        return claim.upload()
    draft = ImportDraft.objects.filter(job=claim.job).first()
    if draft is None or draft.file is None:
        raise Conflict(EXPIRED)
    claim.report("Reading the file", 5)
    return b"".join(file_parts(draft.file)), draft.file.name


def reading(claim: Claim) -> Progress:
    return lambda share: claim.report("Reading the file", 5 + int(15 * share))


def allow_bad_rows(claim: Claim, table: Table, keys: Sequence[str], conflict: str = "", **facts: Any) -> None:
    """Refuses a file with bad rows, unless the good ones were asked for alone. Either way the job lists them all.

    `conflict` is the advice to give when the file is sound, and only clashes with what is stored.
    """
    faults = table.faults
    if not faults.rows:
        return
    claim.job.download = _problem_file(table, keys)
    claim.update(download=claim.job.download)
    # After an unclosed quote, nobody could say how many rows were left out.
    good = 0 if faults.rest_unread else table.size - len(faults.rows)
    if not (good and claim.params.get("skip_bad_rows")):
        message = f"{table.filename} has {counted(len(faults.rows), 'bad row')}, so nothing was imported. {conflict}"
        kind = Conflict if conflict else Invalid
        raise kind(message.strip(), faults.listed(), rows=table.size, good=good, rejected=len(faults.rows), **facts)


def finish_import(claim: Claim, action: str, table: Table, imported: int, skipped: int, **facts: Any) -> None:
    counts = {"rows": table.size, "imported": imported, "skipped": skipped, "rejected": len(table.faults.rows)}
    problems = [asdict(problem) for problem in table.faults.listed()[:MAX_LISTED_PROBLEMS]]
    result = counts | facts | {"notes": table.notes, "problems": problems}
    claim.finish(action, result, claim.job.download if problems else None)


def drop_draft(claim: Claim) -> None:
    """After the last transaction, which deleting a large file would hold up."""
    for draft in ImportDraft.objects.filter(job=claim.job):
        delete_files(draft)


def download_problems(actor: Actor, job: Job) -> StoredFile:
    with writing(actor, job.project, LEADS):
        if job.kind not in (Job.Kind.IMPORT_TICKETS, Job.Kind.IMPORT_LABELS) or job.download is None:
            raise NotFound("No list of problems is kept for this import. One is kept for a day.")
        audit(actor, job.project, "downloaded an import's problems", job=job.pk)
        return job.download


def _problem_file(table: Table, keys: Sequence[str]) -> StoredFile:
    ids = {row: key for row, key in zip(table.rows, keys, strict=True) if row in table.faults.rows}
    lines = ((str(row), ids.get(row, ""), cause) for row, cause in table.faults.by_row())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "problems.csv")
        write_csv(path, ("row", "id", "problem"), lines)
        with path.open("rb") as stream:
            return store_file(path.name, stream)

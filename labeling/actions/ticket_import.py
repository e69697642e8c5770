"""Importing tickets, and choosing what their extra columns are for."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, replace
from typing import Any

from labeling.files.tickets import ColumnChoice, TicketFile, TicketRow, read_tickets
from labeling.models import Ticket
from labeling.texts import fingerprint
from workspace import sql
from workspace.access import LEADS, Actor, audit, writing
from workspace.errors import Conflict, Invalid, Problem
from workspace.fields import canonical
from workspace.jobs.claim import Claim
from workspace.jobs.queue import Upload, request_job
from workspace.models import Job, Project
from workspace.text import counted

_COLUMNS = ("project_id", "job_id", "key", "subject", "text", "fingerprint", "body_fingerprint", "created", "columns")


def request_ticket_import(actor: Actor, project: Project, upload: Upload, choice: ColumnChoice) -> Job:
    return request_job(actor, project, LEADS, Job.Kind.IMPORT_TICKETS, asdict(choice), upload)


def import_tickets(claim: Claim) -> None:
    project = claim.project
    choice = ColumnChoice(**claim.params)
    known = [*choice.slices, *project.columns.values_list("name", flat=True)]
    file = _spelled_like(known, read_tickets(*claim.upload(), choice))
    _check_slices(file.slices)
    claim.report("Comparing with stored tickets", 20)
    new, additions = _compare(project, file)
    with claim.step():
        staged = "SELECT id FROM workspace_job WHERE project_id = %s AND state <> 'done'"
        sql.run(f"DELETE FROM labeling_ticket WHERE project_id = %s AND job_id IN ({staged})", project.pk, project.pk)
    claim.stage(Ticket, _COLUMNS, (_stored(claim, row) for row in new), len(new))
    with claim.finishing(LEADS):
        for pk, columns in additions:
            sql.run("UPDATE labeling_ticket SET columns = %s WHERE id = %s", canonical(columns), pk)
        for name in file.columns:
            project.columns.get_or_create(name=name)
        project.columns.filter(name__in=file.slices).update(sliced=True)
        present = len(file.rows) - len(new)
        notes = list(file.notes)
        if present:
            notes.append(f"{present:,} already present.")
        if additions:
            notes.append(f"{counted(len(additions), 'stored ticket')} gained columns.")
        counts = {"imported": len(new), "skipped": present + file.repeats, "rejected": 0}
        claim.finish("imported tickets", counts | {"notes": notes})


def _spelled_like(known: list[str], file: TicketFile) -> TicketFile:
    """“Channel” in one file and “channel” in the next are one column. Of two known spellings the later wins."""
    spellings = {name.strip().casefold(): name.strip() for name in known}
    names = {name: spellings.get(name.casefold(), name) for name in file.columns}
    if list(names.values()) == file.columns or len(set(names.values())) < len(names):
        return file
    rows = [row._replace(columns={names[name]: value for name, value in row.columns.items()}) for row in file.rows]
    return replace(file, rows=rows, columns=list(names.values()), slices=[names[name] for name in file.slices])


def _stored(claim: Claim, row: TicketRow) -> tuple[Any, ...]:
    text = (row.subject, row.text, fingerprint(row.text, row.subject), fingerprint(row.text) if row.subject else None)
    created = row.created and sql.moment(row.created)
    return (claim.project.pk, claim.job.pk, row.key, *text, created, canonical(row.columns))


def _compare(project: Project, file: TicketFile) -> tuple[list[TicketRow], list[tuple[int, dict[str, str]]]]:
    """The rows that are new, and the stored tickets that gain columns. Stored values never change."""
    new = {row.key: row for row in file.rows}
    additions, problems = [], []
    for pk, key, subject, text, columns in _stored_among(project, new):
        row = new.pop(key)
        if (row.subject, row.text) != (subject, text):
            problems.append(Problem(f"Ticket “{key}” is already stored with another text.", row.row))
        elif not row.columns.keys() <= columns.keys():
            additions.append((pk, row.columns | columns))
    if problems:
        message = f"{counted(len(problems), 'row')} would change a stored ticket. Give changed tickets new ids."
        raise Conflict(message, sorted(problems, key=lambda problem: problem.row or 0), rejected=len(problems))
    return list(new.values()), additions


def _stored_among(project: Project, keys: Collection[str]) -> Iterator[tuple[Any, ...]]:
    stored = [pk for pk, key in sql.raw_rows(project.tickets.values_list("pk", "key")) if key in keys]
    for batch in sql.batches(stored):
        yield from Ticket.with_staged.filter(pk__in=batch).values_list("pk", "key", "subject", "text", "columns")


def choose_columns(actor: Actor, project: Project, shown: Collection[int], sliced: Collection[int]) -> None:
    with writing(actor, project, LEADS):
        columns = project.columns.all()
        columns.update(shown=False, sliced=False)
        columns.filter(pk__in=shown).update(shown=True)
        columns.filter(pk__in=sliced).update(sliced=True)
        chosen = {use: [c.name for c in columns if getattr(c, use)] for use in ("shown", "sliced")}
        _check_slices(chosen["sliced"])
        audit(actor, project, "chose columns", **chosen)


def _check_slices(names: Collection[str]) -> None:
    """A slice is written column=value, and those that start with “gold.” are Goldgate's own."""
    for name in names:
        if "=" in name or name.startswith("gold."):
            raise Invalid(f"“{name}” cannot be a slice. Import it under a name with no “=” and no “gold.” in front.")

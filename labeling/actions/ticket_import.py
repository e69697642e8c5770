"""Importing tickets, and choosing what their extra columns are for."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, replace
from typing import Any

from labeling.actions.import_drafts import request_import
from labeling.actions.import_leftovers import discard_staged_tickets
from labeling.actions.import_steps import ERASED, allow_bad_rows, drop_draft, finish_import, reading, uploaded
from labeling.files.tickets import ColumnChoice, TicketFile, TicketRow, ticket_table, tickets_in
from labeling.models import ImportDraft, Ticket
from labeling.queries.erased import erasure_check
from labeling.queries.imports import choice_of
from labeling.texts import fingerprint
from workspace import sql
from workspace.access import LEADS, Actor, audit, writing
from workspace.errors import Invalid
from workspace.fields import canonical
from workspace.jobs.claim import Claim
from workspace.jobs.queue import Upload
from workspace.models import Job, Project
from workspace.tables.faults import quoted
from workspace.text import counted

_COLUMNS = ("project_id", "job_id", "key", "subject", "text", "fingerprint", "body_fingerprint", "created", "columns")


def request_ticket_import(
    actor: Actor, project: Project, upload: Upload | ImportDraft, choice: ColumnChoice, skip_bad_rows: bool = False
) -> Job:
    params = asdict(choice) | {"skip_bad_rows": skip_bad_rows}
    return request_import(actor, project, Job.Kind.IMPORT_TICKETS, params, upload)


def import_tickets(claim: Claim) -> None:
    project = claim.project
    choice = choice_of(claim.job, ColumnChoice)
    table = ticket_table(*uploaded(claim), choice, progress=reading(claim))
    claim.report("Checking the rows", 20)
    known = [*choice.slices, *project.columns.values_list("name", flat=True)]
    file = _spelled_like(known, tickets_in(table, choice))
    _check_slices(file.found.slices)
    claim.report("Comparing with stored tickets", 25)
    new, present, additions = _compare(claim, file)
    with claim.step():  # A worker that has lost the job must not delete what the next one stages.
        discard_staged_tickets(project)
    claim.stage(Ticket, _COLUMNS, (_stored(claim, row) for row in new), len(new), stream=True)
    with claim.finishing(LEADS):
        for pk, columns in additions:
            sql.run("UPDATE labeling_ticket SET columns = %s WHERE id = %s", canonical(columns), pk)
        for name in file.columns:
            project.columns.get_or_create(name=name)
        project.columns.filter(name__in=file.found.slices).update(sliced=True)
        if present:
            table.notes.append(f"{present:,} already present.")
        if file.repeats:
            table.notes.append(f"{counted(file.repeats, 'row')} repeated within the file.")
        if additions:
            table.notes.append(f"{counted(len(additions), 'stored ticket')} gained columns.")
        finish_import(claim, "imported tickets", table, len(new), present + file.repeats)
    drop_draft(claim)


def _spelled_like(known: list[str], file: TicketFile) -> TicketFile:
    """“Channel” in one file and “channel” in the next are one column. Of two known spellings the later wins."""
    spellings = {name.strip().casefold(): name.strip() for name in known}
    names = {name: spellings.get(name.casefold(), name) for name in file.columns}
    if list(names.values()) == file.columns or len(set(names.values())) < len(names):
        return file
    rows = [row._replace(columns={names[name]: value for name, value in row.columns.items()}) for row in file.rows]
    found = replace(file.found, slices=[names[name] for name in file.found.slices])
    return replace(file, rows=rows, columns=list(names.values()), found=found)


def _stored(claim: Claim, row: TicketRow) -> tuple[Any, ...]:
    text = (row.subject, row.text, fingerprint(row.text, row.subject), fingerprint(row.text) if row.subject else None)
    created = row.created and sql.moment(row.created)
    return (claim.project.pk, claim.job.pk, row.key, *text, created, canonical(row.columns))


def _compare(claim: Claim, file: TicketFile) -> tuple[list[TicketRow], int, list[tuple[int, dict[str, str]]]]:
    """The new rows, how many are present, and the stored tickets that gain columns. Stored values never change."""
    faults, was_erased = file.table.faults, erasure_check(claim.project)
    new = {}
    for row in file.rows:
        if was_erased(row.key, row.subject, row.text):
            faults.add(row.row, ERASED)
        else:
            new[row.key] = row
    sound = not faults.rows
    present, additions = 0, []
    for pk, key, subject, text, columns in _stored_among(claim.project, new):
        row = new.pop(key)
        if (row.subject, row.text) != (subject, text):
            faults.add(row.row, f"Ticket {quoted(key)} is already stored with another text.")
            continue
        present += 1
        if not row.columns.keys() <= columns.keys():
            additions.append((pk, row.columns | columns))
    allow_bad_rows(claim, file.table, file.keys, "Stored tickets never change: give these new ids." if sound else "")
    return list(new.values()), present, additions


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

"""Importing labels: raters' judgments, or final labels that settle their tickets."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial

import orjson

from labeling.actions.import_drafts import request_import
from labeling.actions.import_steps import ERASED, allow_bad_rows, drop_draft, finish_import, reading, uploaded
from labeling.actions.imported_judgments import ImportedJudgments
from labeling.card import Card
from labeling.files.label_columns import LabelChoice
from labeling.files.labels import LabelFile, LabelRow, label_table, labels_in
from labeling.models import CardVersion, ImportDraft, Result
from labeling.queries.cards import current_card
from labeling.queries.erased import erased_ids
from labeling.queries.imports import choice_of, stored_texts
from labeling.results import keep_silver, store_results
from labeling.settling import FINAL, MACHINE_MADE, NewResult, Standing, Status, Vote, decided, several_issues
from workspace import sql
from workspace.access import LEADS, Actor
from workspace.errors import Conflict, Invalid
from workspace.jobs.claim import Claim
from workspace.jobs.queue import Upload
from workspace.models import Job, Project
from workspace.tables.faults import quoted
from workspace.tables.table import as_number
from workspace.text import counted

_GUESS = LabelChoice()


def request_label_import(
    actor: Actor,
    project: Project,
    upload: Upload | ImportDraft,
    final: str = "",
    choice: LabelChoice = _GUESS,
    skip_bad_rows: bool = False,
) -> Job:
    if final and final not in FINAL:
        raise Invalid(f"Final labels are made by one of: {', '.join(FINAL)}.")
    params = asdict(choice) | {"final": final, "skip_bad_rows": skip_bad_rows}
    return request_import(actor, project, Job.Kind.IMPORT_LABELS, params, upload)


def import_labels(claim: Claim) -> None:
    project, final = claim.project, claim.params["final"]
    version, choice = current_card(project), choice_of(claim.job, LabelChoice)
    table = label_table(*uploaded(claim), choice, version.card, progress=reading(claim))
    claim.report("Matching tickets", 20)
    file = labels_in(table, choice, version.card, bool(final), partial(stored_texts, project))
    if not file.rows and not table.faults.rows:
        raise Invalid(f"{table.filename} holds no labels: every label is empty.")
    allow = partial(allow_bad_rows, claim, table, file.keys, unknown_labels=[word._asdict() for word in file.foreign])
    rows = _with_tickets(project, file)
    if final:
        allow()
        with _finishing(claim, version):
            _finish(claim, file, rows, _store_final(project, version, rows, Status(final)))
    else:
        sound, judgments = not table.faults.rows, ImportedJudgments(claim, version)
        added = judgments.new_among(rows, table.faults)
        allow("To overrule stored judgments, import final labels." if sound else "")
        judgments.stage(added)
        with _finishing(claim, version):
            judgments.publish()
            _finish(claim, file, rows, [row for _, row in added])
    drop_draft(claim)


def _with_tickets(project: Project, file: LabelFile) -> list[tuple[int, LabelRow]]:
    tickets, erased = dict(sql.raw_rows(project.tickets.values_list("key", "pk"))), erased_ids(project)
    found = []
    lookalikes: dict[str, str] = {}
    for row in file.rows:
        if row.key in erased:
            file.table.faults.add_shared(row.rows, ERASED)
        elif row.key in tickets:
            found.append((tickets[row.key], row))
        else:
            lookalikes = lookalikes or {as_number(key): key for key in tickets}
            other = lookalikes.get(as_number(row.key))
            advice = f"There is {quoted(other)}, but ids are compared as text." if other else "Import it first."
            file.table.faults.add_shared(row.rows, f"No ticket has the id {quoted(row.key)}. {advice}")
    return found


@contextmanager
def _finishing(claim: Claim, version: CardVersion) -> Iterator[None]:
    with claim.finishing(LEADS):
        if current_card(claim.project).pk != version.pk:
            raise Conflict("A new card was published during the import. Import the file again.")
        yield


def _finish(claim: Claim, file: LabelFile, rows: Sequence[tuple[int, LabelRow]], added: Sequence[LabelRow]) -> None:
    table = file.table
    imported = sum(len(row.rows) for row in added)
    present = sum(len(row.rows) for _, row in rows if row.rows[0] not in table.faults.rows) - imported
    if present:
        table.notes.append(f"{present:,} already present.")
    if file.blank:
        table.notes.append(f"{counted(file.blank, 'row')} without a label.")
    if file.repeats:
        table.notes.append(f"{counted(file.repeats, 'row')} repeated within the file.")
    sql.refresh_statistics(len(added), Result)
    skipped = present + file.blank + file.repeats
    finish_import(claim, "imported labels", table, imported, skipped, final=claim.params["final"])


def _store_final(
    project: Project, version: CardVersion, rows: Sequence[tuple[int, LabelRow]], source: Status
) -> list[LabelRow]:
    """Returns the rows that changed something."""
    stored = project.results.values_list("ticket", "labels", "several", "decided_as")
    before = {row[0]: row[1:] for row in sql.raw_rows(stored)}
    # Labelers wait for this. Rows that say the same share a vote, so there are few cases to work out.
    cases: dict[tuple[object, int], Standing | None] = {}
    added, results = [], []
    for ticket, row in rows:
        old = before.get(ticket, ("{}", "[]", ""))
        if (case := (old, id(row.vote))) not in cases:
            cases[case] = _superseding(version.card, row.vote, source, *old)
        if standing := cases[case]:
            added.append(row)
            results.append(NewResult(ticket, standing))
    store_results(project, results)
    keep_silver(project, version, source, ((ticket, row.vote.labels) for ticket, row in rows))
    return added


def _superseding(card: Card, vote: Vote, source: Status, stored: str, several: str, decided_as: str) -> Standing | None:
    """What final labels make of a stored result. None if they change nothing."""
    labels = orjson.loads(stored)
    # A ticket has one source, so a label that stays and was machine-made keeps it from counting as human.
    partly_machine = decided_as in MACHINE_MADE and labels.keys() - vote.labels.keys()
    status = Status(decided_as) if partly_machine else source
    if (labels | vote.labels, status) == (labels, decided_as):
        return None
    return decided(card, status, labels | vote.labels, sorted({*orjson.loads(several), *several_issues([vote])}))

"""Importing an exported gold set into an empty project."""

import tempfile
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.utils import timezone

from labeling.actions.cards import publish_card
from labeling.actions.gold_copies import GOLD_COLUMNS, gold_copy
from labeling.actions.import_leftovers import discard_staged_tickets
from labeling.goldset.digest import DEV, TEST, Digest, GoldRow
from labeling.goldset.facts import stated_facts
from labeling.goldset.folder import Contents
from labeling.goldset.verify import Export, read_folder
from labeling.models import CardVersion, ErasedTicket, GoldSet, GoldTicket, Result, Ticket
from labeling.queries.cards import current_card, latest_card
from labeling.queries.erased import erased_fingerprint
from labeling.results import keep_silver, store_results
from labeling.settling import FINAL, MACHINE_MADE, NewResult, Standing, Status
from labeling.texts import fingerprint
from workspace import sql
from workspace.access import LEADS, Actor, account, authorize
from workspace.errors import Conflict, Invalid
from workspace.fields import canonical
from workspace.jobs.claim import Claim
from workspace.jobs.files import file_parts
from workspace.jobs.queue import Upload, request_job
from workspace.models import Job, Project
from workspace.text import typed_text

_COLUMNS = ("project_id", "job_id", "key", "subject", "text", "fingerprint", "body_fingerprint", "created", "columns")
_NOTE = "An export holds no runs, so attempts on these test tickets are counted from 1 again."


def is_empty(project: Project) -> bool:
    return not (project.tickets.exists() or project.erasures.exists())


def request_gold_import(actor: Actor, project: Project, upload: Upload) -> Job:
    authorize(actor, project, LEADS)
    _check_empty(project)
    return request_job(actor, project, LEADS, Job.Kind.IMPORT_GOLD_SET, {}, upload)


def _check_empty(project: Project) -> None:
    if not is_empty(project):
        raise Conflict("A gold set is imported into a project that has had no tickets. Create one for it.")


def import_gold_set(claim: Claim) -> None:
    project = claim.project
    _check_empty(project)
    export = _read(claim)
    facts, rows = stated_facts(export), export.rows
    name = typed_text(export.manifest["name"], "a name for the gold set", 80, required=True)
    with claim.step():
        GoldSet.with_staged.filter(project=project).delete()
    discard_staged_tickets(project)
    claim.stage(Ticket, _COLUMNS, (_ticket(claim, row) for row in rows), len(rows))
    stored = Ticket.with_staged.filter(project=project).values_list("key", "pk", "fingerprint")
    tickets = {key: rest for key, *rest in sql.raw_rows(stored)}

    # The set needs the card, which a failed import must not leave published, so its rows cannot be staged.
    with claim.finishing(LEADS):
        card, now = _published(claim, export), timezone.now()
        told = {"format": export.manifest["format"], "erased_examples": export.manifest.get("erased_examples", [])}
        # It has been exported, so its splits bind.
        when = {"frozen_at": now, "used_at": now, "frozen_by": account(claim.actor)}
        gold = project.gold_sets.create(number=1, name=name, card=card, facts=facts, **told, **when)
        digest = Digest(export.card, gold.manifest)
        copies = (gold_copy(gold, digest, row, tickets[row.key][0], None, tickets[row.key][1]) for row in rows)
        sql.insert_rows(GoldTicket, GOLD_COLUMNS, copies)
        gold.digest = digest.hex()
        gold.save(update_fields=["digest"])
        _settle(project, card, [(tickets[row.key][0], row) for row in rows])
        for column in facts["slice_columns"]:
            project.columns.create(name=column, sliced=True)
        _record_erased(claim, [tickets[row.key][0] for row in rows if row.erased])
        sizes = {"imported": len(rows), "skipped": 0, "rejected": 0, TEST: facts[TEST], DEV: facts[DEV]}
        claim.finish(
            "imported a gold set", {"name": name, "version": 1, "digest": gold.digest, **sizes, "notes": [_NOTE]}
        )
    sql.refresh_statistics(len(rows), GoldTicket, Result)


def _read(claim: Claim) -> Export:
    assert claim.job.upload is not None
    claim.report("Checking the export's digest", 10)
    with tempfile.TemporaryFile() as packed:
        packed.writelines(file_parts(claim.job.upload))
        export = read_folder(packed)
    if export.manifest["contents"] != Contents.FULL:
        raise Invalid("This export lacks labels. Ask a lead of its project for one with all labels.")
    return export


def _ticket(claim: Claim, row: GoldRow) -> tuple[Any, ...]:
    whole = erased_fingerprint(row.key) if row.erased else fingerprint(row.text, row.subject)
    texts = (row.subject, row.text, whole, fingerprint(row.text) if row.subject else None)
    created = sql.moment(datetime.fromisoformat(row.date)) if row.date else None
    cells = {name: value for name, value in row.slices.items() if value}
    return (claim.project.pk, claim.job.pk, row.key, *texts, created, canonical(cells))


def _published(claim: Claim, export: Export) -> CardVersion:
    present = latest_card(claim.project)
    if present is None or present.card.digest() != export.card.digest():
        publish_card(claim.actor, claim.project, export.card)
    return current_card(claim.project)


def _settle(project: Project, card: CardVersion, rows: list[tuple[int, GoldRow]]) -> None:
    def results() -> Iterator[NewResult]:
        for ticket, row in rows:
            # The judgments stayed behind, so a later card must carry these labels over as it does final ones.
            decided_as = row.source if row.source in FINAL else Status.HUMAN.value
            yield NewResult(ticket, Standing(Status(row.source), row.labels or {}, row.several, decided_as))

    store_results(project, results())
    for source in MACHINE_MADE:
        keep_silver(project, card, source, ((pk, row.labels or {}) for pk, row in rows if row.source == source))


def _record_erased(claim: Claim, tickets: list[int]) -> None:
    if tickets:
        told = {"job": claim.job, "user": account(claim.actor), "counts": {"tickets": len(tickets)}}
        erasure = claim.project.erasures.create(number=1, **told)
        ErasedTicket.objects.bulk_create(ErasedTicket(ticket_id=pk, erasure=erasure) for pk in tickets)

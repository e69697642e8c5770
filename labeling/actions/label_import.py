"""Importing labels: raters' judgments, or final labels that settle their tickets."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import orjson
from django.db.models import F
from django.utils import timezone

from labeling.files.labels import LabelFile, LabelRow, read_labels
from labeling.models import CardVersion, Item, Judgment, Result, Round
from labeling.queries.cards import card_history, current_card
from labeling.queries.tickets import RELEASED
from labeling.results import store_results
from labeling.settling import FINAL, MACHINE_MADE, Labels, NewResult, Status, Vote, as_issues, decided, settle
from workspace import sql
from workspace.access import LEADS, Actor
from workspace.errors import Conflict, Invalid, Problem
from workspace.fields import canonical
from workspace.jobs.claim import Claim
from workspace.jobs.queue import Upload, request_job
from workspace.models import Job, Project
from workspace.text import counted

_JUDGMENT = ("item_id", "round_id", "card_id", "rater", "issues", "labels", "at")

ByRater = dict[str, Labels]


def request_label_import(actor: Actor, project: Project, upload: Upload, final: str = "") -> Job:
    if final and final not in FINAL:
        raise Invalid(f"Final labels are made by one of: {', '.join(FINAL)}.")
    return request_job(actor, project, LEADS, Job.Kind.IMPORT_LABELS, {"final": final}, upload)


def import_labels(claim: Claim) -> None:
    version = current_card(claim.project)
    final = claim.params["final"]
    file = read_labels(*claim.upload(), version.card, final=bool(final))
    claim.report("Matching tickets", 20)
    tickets = dict(sql.raw_rows(claim.project.tickets.values_list("key", "pk")))
    unknown = [(row, f"No ticket has the id “{row.key}”.") for row in file.rows if row.key not in tickets]
    _refuse(Invalid, unknown, "The file has labels for tickets that are not here. Import those tickets first.")
    if final:
        _import_final(claim, version, file, tickets, Status(final))
    else:
        _import_judgments(claim, version, file, tickets)


def _refuse(kind: type[Invalid | Conflict], bad: Sequence[tuple[LabelRow, str]], message: str) -> None:
    if bad:
        raise kind(message, (Problem(why, row.row) for row, why in bad), rejected=sum(row.rows for row, _ in bad))


@contextmanager
def _finishing(claim: Claim, version: CardVersion) -> Iterator[None]:
    with claim.finishing(LEADS):
        if current_card(claim.project).pk != version.pk:
            raise Conflict("A new card was published during the import. Import the file again.")
        yield


def _finish(claim: Claim, file: LabelFile, added: Sequence[LabelRow]) -> None:
    imported = sum(row.rows for row in added)
    present = sum(row.rows for row in file.rows) - imported
    notes = list(file.notes)
    if present:
        notes.append(f"{present:,} already present.")
    if file.blank:
        notes.append(f"{counted(file.blank, 'row')} without a label skipped.")
    sql.refresh_statistics(len(added), Result)
    counts = {"imported": imported, "skipped": present + file.blank + file.repeats, "rejected": 0}
    claim.finish("imported labels", counts | {"final": claim.params["final"], "notes": notes})


def _import_final(claim: Claim, version: CardVersion, file: LabelFile, tickets: dict[str, int], source: Status) -> None:
    with _finishing(claim, version):
        stored = claim.project.results.values_list("ticket", "labels", "several", "decided_as")
        before = {row[0]: row[1:] for row in stored}
        added, results = [], []
        for row in file.rows:
            labels, several, decided_as = before.get(tickets[row.key], ({}, [], ""))
            # A ticket has one source, so a label that stays and was machine-made keeps it from counting as human.
            partly_machine = decided_as in MACHINE_MADE and labels.keys() - row.labels.keys()
            status = Status(decided_as) if partly_machine else source
            if (labels | row.labels, status) != (labels, decided_as):
                added.append(row)
                results.append(NewResult(tickets[row.key], decided(version.card, status, labels | row.labels, several)))
        store_results(claim.project, results)
        _finish(claim, file, added)


def _import_judgments(claim: Claim, version: CardVersion, file: LabelFile, tickets: dict[str, int]) -> None:
    project = claim.project
    stored = _imported_judgments(project)
    added = _new_rows(project, file, tickets, stored)
    given: dict[int, ByRater] = defaultdict(dict)
    for row in added:
        given[tickets[row.key]][row.rater] = row.labels
    with claim.step():
        defaults = {"kind": Round.Kind.IMPORTED, "card": version, "overlap": 0, "size": 0, "design": {}}
        home = project.rounds.get_or_create(number=0, defaults=defaults)[0]
        staged = "SELECT id FROM labeling_item WHERE round_id = %s AND closed_at IS NULL"
        sql.run(f"DELETE FROM labeling_judgment WHERE item_id IN ({staged})", home.pk)
        sql.run(f"DELETE FROM labeling_item WHERE id IN ({staged})", home.pk)

    # Nothing reads an item before it closes, so new items and their judgments can be staged.
    fresh = [ticket for ticket in given if ticket not in stored]
    columns = ("project_id", "round_id", "ticket_id", "slots", "free", "open")
    claim.stage(Item, columns, ((project.pk, home.pk, ticket, 0, 0, False) for ticket in fresh), len(fresh))
    items = dict(sql.raw_rows(home.items.values_list("ticket", "pk")))
    now = sql.moment(timezone.now())

    def judgments(ticket: int) -> Iterator[tuple[Any, ...]]:
        for rater, labels in given[ticket].items():
            whole = stored.get(ticket, {}).get(rater, {}) | labels
            yield items[ticket], home.pk, version.pk, rater, canonical(as_issues(whole)), canonical(whole), now

    claim.stage(Judgment, _JUDGMENT, (row for ticket in fresh for row in judgments(ticket)), len(added))
    results = []
    for ticket, by_rater in given.items():
        earlier = stored.get(ticket, {})
        everyone = earlier | {rater: earlier.get(rater, {}) | labels for rater, labels in by_rater.items()}
        votes = [Vote({}, labels) for labels in everyone.values()]
        results.append(NewResult(ticket, settle(version.card, votes), items[ticket]))

    with _finishing(claim, version):
        extended = [ticket for ticket in given if ticket in stored]
        for ticket in extended:
            if answering_more := given[ticket].keys() & stored[ticket].keys():
                Judgment.objects.filter(item=items[ticket], rater__in=answering_more).delete()
        sql.insert_rows(Judgment, _JUDGMENT, [row for ticket in extended for row in judgments(ticket)])
        home.items.filter(closed_at=None).update(closed_at=timezone.now())
        project.rounds.filter(pk=home.pk).update(size=F("size") + len(fresh))
        # More judgments are measured, but do not undo what a lead or a file of people's labels decided.
        decisive = project.results.exclude(decided_as__in=["", *MACHINE_MADE])
        kept = set(decisive.values_list("ticket", flat=True))
        store_results(project, (result for result in results if result.ticket not in kept))
        _finish(claim, file, added)


def _imported_judgments(project: Project) -> dict[int, ByRater]:
    history = card_history(project)
    judgments = Judgment.objects.filter(round__project=project, round__number=0, item__closed_at__isnull=False)
    stored: dict[int, ByRater] = defaultdict(dict)
    for ticket, rater, card, labels in sql.raw_rows(judgments.values_list("item__ticket", "rater", "card", "labels")):
        stored[ticket][rater] = history.translate(Vote({}, orjson.loads(labels)), card).labels
    return dict(stored)


def _new_rows(project: Project, file: LabelFile, tickets: dict[str, int], stored: dict[int, ByRater]) -> list[LabelRow]:
    blind = Item.objects.filter(round__project=project, round__number__gt=0).exclude(RELEASED)
    rounds = dict(sql.raw_rows(blind.values_list("ticket", "round__number")))
    # “R1” in one file and “r1” in the next are one person, who must not end up agreeing with themselves.
    known = {rater.casefold(): rater for by_rater in stored.values() for rater in by_rater}
    added, bad = [], []
    for row in file.rows:
        ticket = tickets[row.key]
        if (rater := known.get(row.rater.casefold(), row.rater)) != row.rater:
            row = row._replace(rater=rater)
        earlier = stored.get(ticket, {}).get(row.rater, {})
        if earlier | row.labels == earlier:
            continue
        if earlier | row.labels != row.labels | earlier:
            bad.append((row, f"“{row.rater}” already gave ticket “{row.key}” another label."))
        elif ticket in rounds:
            bad.append((row, f"Ticket “{row.key}” is in round {rounds[ticket]}, which takes blind judgments only."))
        else:
            added.append(row)
    _refuse(Conflict, bad, "The file conflicts with stored judgments. To overrule them, import final labels.")
    return added

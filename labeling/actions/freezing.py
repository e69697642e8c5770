"""Freezing the settled tickets into a gold set."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import orjson
from django.db.models import Max
from django.utils import timezone

from labeling.actions.gold_copies import GOLD_COLUMNS, gold_copy
from labeling.goldset.composition import FreezeOptions
from labeling.goldset.digest import DEV, TEST, Digest, GoldRow
from labeling.goldset.warnings import surprises
from labeling.models import GoldSet, GoldTicket, Judgment, Ticket
from labeling.queries.agreement import agreement_facts
from labeling.queries.freeze_preview import Preview, preview_freeze, read_standing
from workspace import sql
from workspace.access import LEADS, Actor, account, writing
from workspace.errors import Conflict
from workspace.jobs.claim import Claim
from workspace.jobs.queue import request_job
from workspace.models import Job, Project
from workspace.text import typed_text


def request_freeze(actor: Actor, project: Project, name: str, options: FreezeOptions) -> Job:
    params = {"name": typed_text(name, "a name for the gold set", 80, required=True), "options": asdict(options)}
    return request_job(actor, project, LEADS, Job.Kind.FREEZE, params)


def freeze_gold_set(claim: Claim) -> None:
    project, name = claim.project, claim.params["name"]
    if project.gold_sets.filter(name=name).exists():
        raise Conflict(f"A gold set “{name}” already exists, and never changes. Choose another name.")
    claim.report("Choosing tickets", 10)
    with writing(claim.actor, project, LEADS):  # The counts and the tickets must be of one moment.
        standing = read_standing(project, FreezeOptions(**claim.params["options"]))
    preview = preview_freeze(standing)
    if preview.obstacle:
        disputes = 0 if preview.options.agreed_only else preview.facts["left_out"]["disputes"]
        way_out = "--agreed-only" if preview.open_disputes else "--keep-duplicates"
        hint = f" The command's option for that is {way_out}." if disputes else ""
        raise Conflict(preview.obstacle + hint, disputes=disputes)
    claim.report("Measuring agreement", 20)
    facts = preview.facts | _provenance(project, preview)
    with claim.step():
        GoldSet.with_staged.filter(project=project, frozen_at=None).delete()
        number = (project.gold_sets.aggregate(last=Max("number"))["last"] or 0) + 1
        gold = GoldSet.with_staged.create(project=project, number=number, name=name, card=preview.card, facts=facts)
    digest = Digest(preview.card.card, facts)
    claim.stage(GoldTicket, GOLD_COLUMNS, _copies(gold, preview, digest), len(preview.composition.chosen))
    with claim.finishing(LEADS):
        gold.digest, gold.frozen_at, gold.frozen_by = digest.hex(), timezone.now(), account(claim.actor)
        gold.save()
        result = {"name": name, "version": number, "digest": gold.digest, TEST: facts[TEST], DEV: facts[DEV]}
        claim.finish("froze a gold set", result | {"left_out": facts["left_out"], "notes": surprises(facts)})


def _copies(gold: GoldSet, preview: Preview, digest: Digest) -> Iterator[tuple[Any, ...]]:
    columns = preview.facts["slice_columns"]
    for batch in sql.batches(preview.composition.chosen):
        rows = sql.rows_by_id(Ticket, "id, subject, text, created", (ticket.id for ticket, _ in batch))
        texts = {pk: rest for pk, *rest in rows}
        for ticket, split in batch:
            subject, text, created = texts[ticket.id]
            slices = {name: ticket.columns.get(name, "") for name in columns}
            labels, several = orjson.loads(ticket.labels), orjson.loads(ticket.several)
            row = GoldRow(
                ticket.key, subject, text, split, labels, slices, ticket.source, several, date=sql.spelled(created)
            )
            row = row._replace(stratum=preview.sample.strata[ticket.id]) if ticket.id in preview.sample.strata else row
            yield gold_copy(gold, digest, row, ticket.id, ticket.item, ticket.fingerprint)


def _provenance(project: Project, preview: Preview) -> dict[str, Any]:
    chosen = {ticket.id for ticket, _ in preview.composition.chosen}
    by_leads = Judgment.objects.filter(round__project=project, by_lead=True).values_list("item__ticket", flat=True)
    own = project.results.filter(decision__own=True).values_list("ticket", flat=True)
    rounds = project.rounds.filter(number__gt=0).order_by("number")
    return {
        "card_version": preview.card.number,
        "rounds": list(rounds.values("number", "kind", "size", "overlap", "design")),
        "agreement": agreement_facts(project),
        "judgments_by_leads": sum(ticket in chosen for ticket in by_leads),
        "decided_by_a_lead_who_labeled": sum(ticket in chosen for ticket in own),
    }

"""The version of a gold set that a challenge yields: the same tickets and splits, with the reviewed labels."""

from collections import Counter, deque
from collections.abc import Iterator
from copy import copy
from typing import Any

import orjson
from django.db.models import Count, Max
from django.utils import timezone

from labeling.goldset.digest import SPLITS
from labeling.models import GoldSet, GoldTicket, Round
from labeling.queries.challenges import correction_obstacle, reviews_of
from labeling.queries.corrections import challenged_set, challenges, erased_ids
from labeling.queries.gold_sets import present_digest, verified_rows
from workspace import sql
from workspace.access import LEADS, account, writing
from workspace.errors import Conflict
from workspace.jobs.claim import Claim

_COLUMNS = [field.attname for field in GoldTicket._meta.concrete_fields if not field.primary_key]
_OF_A_ROUND = ("number", "kind", "size", "overlap", "design")
_REVIEWED = ("labels", "source", "several", "item_id")


def stage_correction(claim: Claim, challenge: Round, name: str) -> GoldSet:
    """No reader sees the set until it is saved. Freezing anew could add or drop tickets, which takes an attempt."""
    project, before = claim.project, challenged_set(challenge)
    with writing(claim.actor, project, LEADS):
        if obstacle := correction_obstacle(challenge, name):
            raise Conflict(obstacle)
        now, rounds = timezone.now(), list(reviews_of(before).values_list("round", flat=True).distinct())
        included = list(challenges(project).filter(pk__in=rounds).values(*_OF_A_ROUND))
        results, erased = project.results.filter(item__round__in=rounds), erased_ids(project)
        rows = sql.raw_rows(results.values_list("ticket", "labels", "status", "several", "item"))
    claim.report("Checking the gold set's digest", 10)
    deque(verified_rows(before), maxlen=0)
    with claim.step():
        GoldSet.with_staged.filter(project=project, frozen_at=None).delete()
        gold = copy(before)
        gold.pk, gold.frozen_at, gold.used_at, gold.digest_after_erasure = None, None, None, ""
        gold.name, gold.number = name, project.gold_sets.aggregate(last=Max("number"))["last"] + 1
        gold.save(force_insert=True)
    reviewed = {ticket: dict(zip(_REVIEWED, rest, strict=True)) for ticket, *rest in rows if ticket not in erased}
    claim.stage(GoldTicket, _COLUMNS, _copies(before, gold, reviewed), before.tickets.count())
    gold.facts = before.facts | _facts(gold, included)
    gold.frozen_at, gold.frozen_by = now, account(claim.actor)
    gold.digest = present_digest(gold)
    return gold


def _copies(before: GoldSet, gold: GoldSet, reviewed: dict[int, dict[str, Any]]) -> Iterator[list[Any]]:
    last, stored = 0, before.tickets.order_by("pk").values_list("pk", *_COLUMNS)
    while rows := sql.raw_rows(stored.filter(pk__gt=last)[: sql.BATCH]):
        last = rows[-1][0]
        for _, *values in rows:
            row = dict(zip(_COLUMNS, values, strict=True))
            row |= reviewed.get(row["ticket_id"], {}) | {"gold_set_id": gold.pk}
            yield list(row.values())


def _facts(gold: GoldSet, included: list[Any]) -> dict[str, Any]:
    labels = {q.key: {key: dict.fromkeys(SPLITS, 0) for key in q.titles} for q in gold.card.card.questions}
    sources: Counter[str] = Counter()
    kinds = gold.tickets.values_list("labels", "split", "source").annotate(Count("pk"))
    for given, split, source, count in sql.raw_rows(kinds):
        sources[source] += count
        for question, label in orjson.loads(given).items():
            labels[question][label][split] += count
    rounds = gold.facts["rounds"] + [each for each in included if each not in gold.facts["rounds"]]
    numbers = [each["number"] for each in included]
    return {"labels": labels, "sources": dict(sources), "rounds": rounds, "challenges": numbers}

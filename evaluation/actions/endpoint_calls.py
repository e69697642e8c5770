"""The job that calls an endpoint for every ticket, and has the answers judged."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F

from evaluation.actions.attachments import evidence_of, unpacked
from evaluation.actions.runs import judge
from evaluation.endpoints.caller import Caller
from evaluation.endpoints.demands import unmet_demand
from evaluation.endpoints.outcomes import Message, Outcome
from evaluation.endpoints.predictions import as_predictions, extended
from evaluation.endpoints.schedule import PROBE, EndpointDown, call_each, is_refusal, probe, without_optional_fields
from evaluation.examination.gold import splits_to_answer
from evaluation.examination.submission import Named
from evaluation.models import Call, CallSeries, Endpoint, PlanVersion
from evaluation.predictions import Predictions
from evaluation.predictions.completion import lacking
from evaluation.queries.endpoints import answers_to_extend, unscored_series
from evaluation.queries.judging import StoredGold
from labeling.actions.exporting import put_to_use
from labeling.goldset.digest import TEST
from labeling.models import GoldSet
from labeling.queries.gold_sets import verified_rows
from workspace.access import SUBMITTERS, audit, authorize, writing
from workspace.errors import Invalid, Refusal
from workspace.fields import canonical
from workspace.jobs.claim import Claim
from workspace.text import counted


def call_endpoint(claim: Claim) -> None:
    project, split = claim.project, claim.params["split"]
    endpoint = project.endpoints.get(number=claim.params["endpoint"])
    gold = project.gold_sets.get(number=claim.params["gold_set"])
    version = project.plans.get(number=claim.params["plan"])
    caller = Caller(endpoint.url, endpoint.speaking(gold.card.card), settings.ENDPOINT_TIME_LIMIT)
    scored = StoredGold(gold)
    evidence = evidence_of(claim, unpacked(claim), scored)
    tickets, earlier = _to_send(endpoint, gold, version, split)
    series = _take_series(claim, endpoint, gold, split)
    kept = _kept(series, tickets)
    try:
        _check_demands(kept.values(), version, gold)
        if left := {key: message for key, message in tickets.items() if key not in kept}:
            with caller:
                claim.update(stage="Checking that the endpoint answers")
                _check_demands([probe(caller)], version, gold)
                _call(claim, caller, series, version, left, len(tickets))
            kept = _kept(series, tickets)
            _check_demands(kept.values(), version, gold)
        if len(kept) < len(tickets):
            claim.give_way()
            return
        predictions = _predictions(series, kept)
        predictions = extended(earlier, predictions) if earlier else predictions
        with caller:  # Last, because an endpoint that crashes may stay down.
            failure = without_optional_fields(caller)
        said = f"Given a ticket without the optional subject, the endpoint {failure}."
        if failure and is_refusal(failure):
            predictions.notes.append(said)
        elif failure:
            predictions.facts["blockers"] = [said]
        judge(claim, scored, version, split, Named(endpoint.title, predictions), evidence)
    except EndpointDown as down:
        CallSeries.objects.filter(pk=series.pk).update(repeated=F("repeated") + down.unkept)
        raise down.refusal from None
    except Invalid as refusal:
        if kept:
            refusal.message += " The answers are kept for another plan."
        refusal.message += " If you change the endpoint, register a new version."
        raise
    series.delete()


def _to_send(
    endpoint: Endpoint, gold: GoldSet, version: PlanVersion, split: str
) -> tuple[dict[str, Message], Predictions | None]:
    """The tickets, and the answers that the others already have when the test has grown."""
    splits = splits_to_answer(version.plan, split)
    tickets = {row.key: Message(row.subject, row.text) for row in verified_rows(gold) if row.split in splits}
    earlier = answers_to_extend(endpoint, gold) if split == TEST else None
    if earlier and (new := lacking(earlier, list(tickets), gold.card.card)):
        return {key: tickets[key] for key in new}, earlier
    return tickets, None


def _take_series(claim: Claim, endpoint: Endpoint, gold: GoldSet, split: str) -> CallSeries:
    """Any unscored calls are taken over, so that nobody can drop a bad start and begin again."""
    with writing(claim.actor, claim.project, SUBMITTERS):
        claim.update()
        series, _ = unscored_series(endpoint).update_or_create(
            endpoint=endpoint, gold_set=gold, split=split, defaults={"job": claim.job}
        )
    return series


def _kept(series: CallSeries, tickets: Mapping[str, Message]) -> dict[str, Outcome]:
    stored = series.calls.values_list("key", "outcome")
    return {key: Outcome.from_data(outcome) for key, outcome in stored if key in tickets}


def _check_demands(outcomes: Collection[Outcome], version: PlanVersion, gold: GoldSet) -> None:
    if unmet := unmet_demand(outcomes, version.plan, gold.card.card):
        raise Invalid(unmet)


def _call(
    claim: Claim, caller: Caller, series: CallSeries, version: PlanVersion, left: Mapping[str, Message], total: int
) -> None:
    done, endpoint, unmet = total - len(left), series.endpoint, ""
    with writing(claim.actor, claim.project, SUBMITTERS):
        claim.update()
        put_to_use(series.gold_set)
        sent = {"endpoint": endpoint.title, "url": endpoint.url, "gold_set": series.gold_set.name, "tickets": len(left)}
        audit(claim.actor, claim.project, "began to send tickets to an endpoint", **sent)

    def keep(outcomes: dict[str, Outcome]) -> None:
        nonlocal done, unmet
        unmet = unmet or unmet_demand(outcomes.values(), version.plan, series.gold_set.card.card)
        done += len(outcomes)
        with transaction.atomic():
            claim.hold(stage=f"Called for {done:,} of {counted(total, 'ticket')}", percent=99 * done // total)
            Call.objects.bulk_create(Call(series=series, key=key, outcome=asdict(o)) for key, o in outcomes.items())

    def go_on() -> bool:
        authorize(claim.actor, claim.project, SUBMITTERS)
        return not unmet and not claim.should_stop()

    keep({})
    call_each(caller, left, endpoint.concurrency, keep, go_on)


def _predictions(series: CallSeries, outcomes: Mapping[str, Outcome]) -> Predictions:
    endpoint, card = series.endpoint, series.gold_set.card.card
    if all(outcome.failure for outcome in outcomes.values()):
        series.delete()
        cause = next(iter(outcomes.values())).failure
        raise Refusal(f"No ticket got an answer: the endpoint {cause}. Nothing was scored, and no attempt was used.")
    facts: dict[str, Any] = {
        "endpoint": endpoint.number,
        "kind": endpoint.kind,
        "model": endpoint.model,
        # Of a fixed ticket, so it changes with the prompt and the parameters alone.
        "request": hashlib.sha256(canonical(endpoint.speaking(card).request(PROBE)).encode()).hexdigest(),
        "concurrency": min(endpoint.concurrency, len(outcomes)),
        "repeated_after_outage": series.repeated,
    }
    predictions = as_predictions(outcomes, card, facts)
    if series.repeated:
        predictions.notes.append(
            f"Made again after an outage, and not counted: {counted(series.repeated, 'failed call')}."
        )
    return predictions

"""The job that calls an endpoint for every ticket, and has the answers judged."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F

from evaluation.actions.runs import judge
from evaluation.endpoints.caller import Caller
from evaluation.endpoints.outcomes import Message, Outcome
from evaluation.endpoints.predictions import as_predictions
from evaluation.endpoints.schedule import PROBE, EndpointDown, call_each, probe
from evaluation.models import Call, CallSeries, Endpoint, PlanVersion
from evaluation.predictions import Predictions
from evaluation.queries.endpoints import unscored_series
from evaluation.queries.gold_split import splits_to_answer
from labeling.actions.exporting import put_to_use
from labeling.card import OUT_OF_SCOPE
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
    splits = splits_to_answer(gold, version.plan, split)
    tickets = {row.key: Message(row.subject, row.text) for row in verified_rows(gold) if row.split in splits}

    series = _take_series(claim, endpoint, gold, split)
    kept = set(series.calls.values_list("key", flat=True))
    if left := {key: message for key, message in tickets.items() if key not in kept}:
        try:
            with caller:
                claim.update(stage="Checking that the endpoint answers")
                _check_confidence(probe(caller), version, gold)
                done = _call(claim, caller, series, left, len(tickets))
        except EndpointDown as down:
            CallSeries.objects.filter(pk=series.pk).update(repeated=F("repeated") + down.unkept)
            raise down.refusal from None
        if done < len(tickets):
            claim.give_way()
            return
    try:
        judge(claim, gold, version, split, _predictions(series, tickets), endpoint.title)
    except Invalid as refusal:
        refusal.message += " The answers are kept for another plan. If you change the endpoint, register a new version."
        raise
    series.delete()


def _take_series(claim: Claim, endpoint: Endpoint, gold: GoldSet, split: str) -> CallSeries:
    """Any unscored calls are taken over, so that nobody can drop a bad start and begin again."""
    with writing(claim.actor, claim.project, SUBMITTERS):
        claim.update()
        series, _ = unscored_series(endpoint).update_or_create(
            endpoint=endpoint, gold_set=gold, split=split, defaults={"job": claim.job}
        )
    return series


def _check_confidence(probed: Outcome, version: PlanVersion, gold: GoldSet) -> None:
    """Scoring would refuse too, but only after every call has been paid for."""
    answered = [answer for answer in probed.answers.values() if answer.label not in (None, OUT_OF_SCOPE)]
    if version.plan.needs_confidence(gold.card.card) and answered and all(a.confidence is None for a in answered):
        raise Invalid(f"{version.title} needs a confidence with every answer, and the endpoint sends none.")


def _call(claim: Claim, caller: Caller, series: CallSeries, left: Mapping[str, Message], total: int) -> int:
    """Returns how many of all the tickets are done."""
    done, endpoint = total - len(left), series.endpoint
    with writing(claim.actor, claim.project, SUBMITTERS):
        claim.update()
        put_to_use(series.gold_set)
        sent = {"endpoint": endpoint.title, "url": endpoint.url, "gold_set": series.gold_set.name, "tickets": len(left)}
        audit(claim.actor, claim.project, "began to send tickets to an endpoint", **sent)

    def keep(outcomes: dict[str, Outcome]) -> None:
        nonlocal done
        done += len(outcomes)
        with transaction.atomic():
            claim.hold(stage=f"Called for {done:,} of {counted(total, 'ticket')}", percent=99 * done // total)
            Call.objects.bulk_create(Call(series=series, key=key, outcome=asdict(o)) for key, o in outcomes.items())

    def go_on() -> bool:
        authorize(claim.actor, claim.project, SUBMITTERS)
        return not claim.should_stop()

    keep({})
    call_each(caller, left, endpoint.concurrency, keep, go_on)
    return done


def _predictions(series: CallSeries, tickets: Mapping[str, Message]) -> Predictions:
    endpoint, card = series.endpoint, series.gold_set.card.card
    stored = series.calls.values_list("key", "outcome")
    outcomes = {key: Outcome.from_data(outcome) for key, outcome in stored if key in tickets}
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

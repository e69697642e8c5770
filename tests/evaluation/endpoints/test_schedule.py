import threading

import pytest

from evaluation.endpoints.caller import Caller
from evaluation.endpoints.json_kind import JsonKind
from evaluation.endpoints.outcomes import Message
from evaluation.endpoints.schedule import EndpointDown, call_each
from labeling.card import Card
from tests.support.endpoints import BILLING
from tests.support.team import CARD


def call_for(server, count, concurrency, kept, go_on=lambda: True):
    tickets = {str(n): Message("", f"Ticket {n}") for n in range(1, count + 1)}
    with Caller(server.url, JsonKind(Card.from_data(CARD), "", {}), 30) as caller:
        call_each(caller, tickets, concurrency, kept.update, go_on)
    return kept


def test_as_many_calls_as_allowed_are_in_flight_and_never_more_are_unkept(serve):
    together, kept, unkept = threading.Barrier(3, timeout=20), {}, []

    def answer(request):
        unkept.append(len(server.seen) - len(kept))
        together.wait()
        return BILLING

    server = serve(answer)
    call_for(server, 12, 3, kept)
    assert [outcome.failure for outcome in kept.values()] == [""] * 12
    assert max(unkept) == 3


def test_calls_in_flight_at_a_stop_are_kept(serve):
    server = serve()
    kept = call_for(server, 20, 4, {}, iter([True, False]).__next__)
    assert sorted(kept) == ["1", "2", "3", "4"]
    assert len(server.tickets) == 4


def test_tickets_that_fail_while_the_endpoint_is_up_are_kept_as_failed(serve):
    bad = {f"Ticket {n}" for n in [*range(3, 15), 20]}
    server = serve(lambda request: request.reply(400) if request.text in bad else BILLING)
    kept = call_for(server, 20, 2, {})
    assert {f"Ticket {key}" for key, outcome in kept.items() if outcome.failure} == bad
    assert len(kept) == len(server.tickets) == 20


def test_an_endpoint_that_goes_down_stops_the_calls_and_its_last_failures_are_not_kept(serve):
    server, kept = serve(lambda request: request.reply(401) if server.seen[3:] else BILLING), {}
    with pytest.raises(EndpointDown) as down:
        call_for(server, 50, 1, kept)
    assert (sorted(kept), len(server.tickets), down.value.unkept) == (["1", "2", "3"], 8, 5)


def test_a_long_retry_after_stops_the_calls_for_every_ticket(serve):
    server = serve(lambda request: request.reply(429, Retry_After=3600))
    with pytest.raises(EndpointDown) as down:
        call_for(server, 50, 1, {})
    assert "asks for a pause of 3," in down.value.refusal.message
    assert len(server.seen) == 1

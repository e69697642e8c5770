"""Two worlds differ only in others' judgments, hidden columns and predictions. An agent cannot tell them apart."""

import re

import pytest
from django.apps import apps
from django.core.management.color import no_style
from django.db import connection
from django.utils import timezone

from labeling.queries import kept_rows
from tests.support.routes import AUDIENCE, BODIES, address, routes
from tests.support.world import World, undone

RANDOM_TOKEN = re.compile(r"\b[A-Za-z0-9]{64}\b|gg_[\w-]{43}")


@pytest.fixture(autouse=True)
def _stopped_clock(db, monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)


def rewind_ids():
    """PostgreSQL's sequences are not rolled back."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(statement)


def observe(secret, who):
    """Everything that this person gets from every route, by GET and by POST."""
    seen = {}
    kept_rows._memory.cache_clear()  # With the clock stopped, both worlds have the same audit trail.
    with undone():
        rewind_ids()
        world = World(secret)
        user = getattr(world, who)
        values = world.values_for(user)
        addresses = {name: address(name, values) for name in routes()}
        addresses["correction"] = address("api_judgment", {"assignment": world.judged.id})
        for name, path in addresses.items():
            for method in ("get", "post"):
                with undone():
                    send = getattr(world.client(user), method)
                    reply = (
                        send(path, BODIES.get(name.replace("correction", "api_judgment"), {}), "application/json")
                        if method == "post"
                        else send(path)
                    )
                    body = RANDOM_TOKEN.sub("", reply.getvalue().decode())
                    headers = {**reply.headers, "Expires": ""}  # The sign-in page's is the time of day.
                    seen[name, method] = reply.status_code, headers, body
    return seen


def test_every_route_is_classified():
    assert set(routes()) == set(AUDIENCE)


def test_an_agent_gets_the_same_bytes_from_every_route_in_both_worlds():
    agreeing, differing = observe("billing", "a"), observe("security", "a")

    assert [key for key in agreeing if agreeing[key] != differing[key]] == []
    reached = {name for (name, _), (status, _, _) in agreeing.items() if status < 400}
    assert reached == {name for name, audience in AUDIENCE.items() if "agent" in audience} | {"correction"}
    assert '"plan":"gold"' in agreeing["api_assignments", "post"][2]
    assert "My own note." in agreeing["api_own_work", "get"][2]


def test_the_worlds_do_differ_for_a_lead_but_not_where_the_lead_labels():
    agreeing, differing = observe("billing", "lead"), observe("security", "lead")

    leaking = {name for name, method in agreeing if agreeing[name, method] != differing[name, method]}

    assert {"tickets", "ticket", "agreement", "api_disputes", "scorecard"} <= leaking
    assert not leaking & {"label", "api_assignments", "api_judgment", "api_skip", "api_own_work", "api_card"}

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.routes import address, routes
from tests.support.world import World, undone


def query_counts(world, values):
    counts = {}
    for name in routes():
        client = world.client(world.lead)
        with undone(), CaptureQueriesContext(connection) as queries:
            client.get(address(name, values))
        counts[name] = len(queries)
    return counts


def grow(world, keys, people):
    world.import_tickets([{"id": n, "text": f"Ticket {n}", "plan": n % 7} for n in keys])
    world.import_labels([{"id": n, "rater": r, "label": "billing"} for n in keys for r in range(n % 4)])
    for name in people:
        world.label(world.add(name), "outage")


@pytest.mark.django_db
def test_no_page_makes_more_queries_for_more_tickets_judgments_and_people():
    world = World()
    values = world.values_for(world.lead)
    grow(world, range(100, 108), [])
    before = query_counts(world, values)

    grow(world, range(200, 400), [f"agent-{n}" for n in range(5)])

    assert before["tickets"] > 5
    assert {name: count for name, count in query_counts(world, values).items() if count > before[name]} == {}

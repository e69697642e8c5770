"""The schema is valid, and Schemathesis finds no server error and no reply that departs from it."""

import pytest
import schemathesis
from django.core import signals
from django.core.management import call_command
from django.db import close_old_connections
from django.test.utils import override_script_prefix
from django.urls import resolve
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from goldgate.wsgi import application
from tests.support.api import Api
from tests.support.routes import address
from tests.support.world import World, undone

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


@pytest.fixture
def _one_transaction(db):
    """The application would close the connection that holds the test's data."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def test_the_schema_is_valid_openapi(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")


def test_the_schema_names_the_path_that_goldgate_is_served_under(client):
    with override_script_prefix("/labels"):
        assert client.get("/api/v1/schema/").json()["servers"] == [{"url": "/labels"}]


@pytest.mark.usefixtures("_one_transaction")
def test_schemathesis_finds_no_server_error_and_no_undocumented_reply():
    world = World()
    values, headers = world.values_for(world.lead), {"Authorization": f"Bearer {Api(world.lead).token}"}
    operations = [
        each.ok() for each in schemathesis.openapi.from_wsgi("/api/v1/schema/", application).get_all_operations()
    ]
    answered = set()

    for operation in operations:
        route = resolve(operation.path.format_map({each.name: 1 for each in operation.path_parameters})).url_name
        real = resolve(address(route, values)).kwargs
        for mode in schemathesis.GenerationMode if operation.body or operation.query else ["positive"]:

            @given(operation.as_strategy(schemathesis.GenerationMode(mode), path_parameters=real))
            @settings(max_examples=3, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
            def send(case):
                with undone():
                    if case.call_and_validate(headers=headers, checks=CHECKS).status_code < 300:
                        answered.add(case.operation.label)

            send()

    reads = {each.label for each in operations if each.method.upper() == "GET" and not each.query}
    assert reads <= answered

"""Whatever goes wrong, a program gets the same shape."""

import pytest
from django.test import Client

from tests.support.api import Api, upload
from tests.support.team import CARD

JSON = "application/json"
ROUNDS = "projects/routing/rounds/"


def error_in(reply):
    assert reply["Content-Type"] == JSON
    error = reply.json()["error"]
    assert set(error) == {"code", "message", "problems", "unlisted"}
    return reply.status_code, error["code"]


@pytest.mark.parametrize(
    ("method", "address", "body", "extra", "expected"),
    [
        ("GET", "nothing/", "", {}, (404, "not_found")),
        ("POST", ROUNDS.rstrip("/"), "{}", {}, (404, "not_found")),
        ("GET", f"{ROUNDS}{10**30}/", "", {}, (404, "not_found")),
        ("GET", "projects/other/", "", {}, (404, "not_found")),
        ("GET", "projects/a%00b/", "", {}, (400, "invalid")),
        ("PATCH", ROUNDS, "{}", {}, (405, "method_not_allowed")),
        ("POST", "schema/", "{}", {}, (405, "method_not_allowed")),
        ("GET", f"{ROUNDS}?limit=0", "", {}, (400, "invalid")),
        ("GET", f"{ROUNDS}?limit=1&limit=2", "", {}, (400, "invalid")),
        ("GET", f"{ROUNDS}?{'a=1&' * 2000}", "", {}, (400, "invalid")),
        ("GET", f"{ROUNDS}9/", "", {"HTTP_ACCEPT": "text/html"}, (404, "not_found")),
        ("POST", ROUNDS, '{"size": ', {}, (400, "parse_error")),
        ("POST", ROUNDS, b'{"words": "\xff"}', {}, (400, "parse_error")),
        ("POST", ROUNDS, '{"size": NaN}', {}, (400, "parse_error")),
        ("POST", ROUNDS, "[" * 100_000, {}, (400, "invalid")),
        ("POST", ROUNDS, "[]", {}, (400, "invalid")),
        ("POST", ROUNDS, r'{"words": "\ud83d"}', {}, (400, "invalid")),
        ("POST", ROUNDS, r'{"words": "\u0000"}', {}, (400, "invalid")),
        ("POST", ROUNDS, "size=1", {"CONTENT_TYPE": "text/plain"}, (415, "unsupported_media_type")),
        ("POST", ROUNDS, " " * 2_000_001, {}, (413, "too_large")),
        ("POST", ROUNDS, "", {"HTTP_TRANSFER_ENCODING": "chunked"}, (411, "length_required")),
        ("POST", "projects/routing/runs/", "x", {"CONTENT_LENGTH": str(10**10)}, (413, "too_large")),
        ("POST", "projects/routing/runs/", "x", {"CONTENT_TYPE": "multipart/form-data"}, (400, "parse_error")),
        ("DELETE", "projects/routing/members/lead/", "", {}, (409, "conflict")),
        ("GET", ROUNDS, "", {"HTTP_AUTHORIZATION": ""}, (401, "not_authenticated")),
        ("GET", ROUNDS, "", {"HTTP_AUTHORIZATION": "Bearer gg_wrong"}, (401, "authentication_failed")),
        ("GET", ROUNDS, "", {"HTTP_HOST": "labels.example.com"}, (400, "invalid")),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_refused_in_the_one_shape(team, method, address, body, extra, expected):
    team.import_tickets(2)

    reply = Api(team.lead).client.generic(method, f"/api/v1/{address}", body, JSON, **extra)

    assert error_in(reply) == expected
    assert not team.project.rounds.exists()


def test_a_crash_has_the_shape_and_tells_nothing(team, monkeypatch):
    monkeypatch.setattr("labeling.api.rounds.round_progress", lambda _: {}["a secret"])
    client = Client(raise_request_exception=False)
    client.force_login(team.lead)

    reply = client.get(f"/api/v1/{ROUNDS}")

    assert error_in(reply)[0] == 500
    assert "secret" not in reply.text


def test_a_misspelled_field_is_named_and_not_taken_for_its_default(team):
    lead = Api(team.lead)
    replies = [
        lead.post("rounds/", {"sise": 1}, 400),
        lead.get("tickets/", 400, sise=1),
        lead.form("imports/tickets/", 400, file=upload([{"text": "Hi"}]), sise=1),
        lead.post("card/", CARD | {"sise": 1}, 400),
    ]
    assert [reply["error"]["problems"][0]["message"][:5] for reply in replies] == ["sise:"] * 4


def test_a_failed_job_gives_its_problems_by_row(team):
    lead = Api(team.lead)

    job = lead.ended(lead.form("imports/tickets/", file=upload([{"id": 1, "text": "Hi"}, {"id": "", "text": "Ho"}])))

    assert (job["state"], job["error"]["code"], job["result"]["rejected"]) == ("failed", "invalid", 1)
    assert [problem["row"] for problem in job["error"]["problems"]] == [3]

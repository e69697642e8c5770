import gzip
from datetime import UTC, datetime

import pytest

from evaluation.endpoints.caller import Caller
from evaluation.endpoints.json_kind import JsonKind
from evaluation.endpoints.outcomes import Answer, Message
from evaluation.endpoints.retries import retry_after
from labeling.card import Card
from tests.support.endpoints import BILLING
from tests.support.team import CARD
from workspace.errors import Invalid


def call(server, time_limit=30):
    with Caller(server.url, JsonKind(Card.from_data(CARD), "", {}), time_limit) as caller:
        return caller.start(Message("", "Ticket 1")).result()


def test_a_host_that_is_not_listed_gets_no_request(serve):
    serve()
    forbidden = serve(listed=False)
    with pytest.raises(Invalid, match="may not be called"):
        call(forbidden)
    assert forbidden.seen == []


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(serve, status):
    forbidden = serve(listed=False)
    outcome = call(serve(lambda request: request.reply(status, Location=forbidden.url)))
    assert "never followed" in outcome.failure
    assert forbidden.seen == []


def test_a_proxy_in_the_environment_is_not_used(serve, monkeypatch):
    proxy = serve(listed=False)
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, proxy.host)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert call(serve()).answers == {"queue": Answer("billing")}
    assert proxy.seen == []


def test_a_key_goes_to_its_own_host_alone(serve, monkeypatch):
    own, other = serve(), serve()
    monkeypatch.setenv("GOLDGATE_ENDPOINT_KEYS", f"{own.host}=sk-secret")
    call(own), call(other)
    assert [server.seen[0][2].get("Authorization") for server in (own, other)] == ["Bearer sk-secret", None]


def test_latency_includes_the_wait_that_retry_after_asks_for(serve):
    server = serve(lambda request: BILLING if server.seen[1:] else request.reply(429, Retry_After=1))
    outcome = call(server)
    assert (outcome.failure, outcome.retries) == ("", 1)
    assert outcome.latency_ms >= 1000


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("120", 120),
        ("Fri, 31 Dec 1999 23:59:59 GMT", 59),
        ("Friday, 31-Dec-99 23:59:30 GMT", 30),
        ("Fri Dec 31 23:59:10 1999", 10),
        ("Fri, 31 Dec 1999 23:00:00 GMT", 0),
        *((junk, 0) for junk in ["", "-5", "nan", "²", "soon"]),
    ],
)
def test_retry_after_is_seconds_or_a_date(header, seconds):
    assert retry_after(header, datetime(1999, 12, 31, 23, 59, tzinfo=UTC)) == seconds


@pytest.mark.parametrize(("status", "headers", "tries"), [(503, {}, 3), (400, {}, 1), (429, {"Retry_After": 99}, 1)])
def test_retries_are_bounded_and_only_for_what_may_pass_in_time(serve, status, headers, tries):
    server = serve(lambda request: request.reply(status, **headers))
    assert (call(server).failure, len(server.seen)) == (f"answered HTTP {status}", tries)


@pytest.mark.parametrize("opening", [b"HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n", b"HTTP/1.1 200 OK\r\nX: "])
def test_a_server_that_drips_bytes_runs_out_of_time(serve, opening):
    def drip(request):
        request.wfile.write(opening)
        while not server.closing.wait(0.01):
            request.wfile.write(b"1")

    server = serve(drip)
    assert call(server, time_limit=0.2).failure == "did not answer within 0.2 seconds"


def test_an_endless_reply_is_cut_off(serve):
    def flood(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while True:
            request.wfile.write(b" " * 65536)

    assert call(serve(flood)).failure == "sent more than 1 MB"


def test_a_compressed_reply_is_not_unpacked(serve):
    packed = gzip.compress(b'{"label": "billing"}')
    outcome = call(serve(lambda request: request.reply(200, packed, Content_Encoding="gzip")))
    assert outcome.failure == "sent something other than a JSON object"

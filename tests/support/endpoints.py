"""Endpoints of the tests' own, on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from evaluation.actions.endpoints import Registration, register_endpoint, request_endpoint_run
from evaluation.actions.plans import lock_plan
from evaluation.endpoints import retries
from evaluation.plan import Plan
from tests.support.scored import floor

BILLING = {"label": "billing"}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.text = self.body["messages"][-1]["content"] if "messages" in self.body else self.body.get("text", "")
        self.server.seen.append((self.text, self.body, dict(self.headers)))
        with suppress(OSError):
            if (reply := self.server.answer(self)) is not None:
                self.reply(200, reply)

    do_GET = do_CONNECT = do_POST

    def reply(self, status, content=b"", **headers):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in (headers | {"Content_Length": len(data)}).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`answer` takes a request, and returns the JSON to send or replies itself."""

    request_queue_size = 64

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.seen = answer, []
        self.host = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.host}/classify"
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def tickets(self):
        """The texts that it was sent, without the made-up one."""
        return [text for text, _, _ in self.seen if "Ticket " in text]

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients hang up on purpose."""


@pytest.fixture
def serve(monkeypatch):
    """Starts a server, whose host the operator has listed unless the test says otherwise."""
    servers, hosts = [], []
    monkeypatch.setattr(retries, "FIRST_BACKOFF_SECONDS", 0.001)

    def start(answer=lambda _: BILLING, listed=True):
        servers.append(server := Server(answer))
        hosts.extend([server.host] if listed else [])
        monkeypatch.setenv("GOLDGATE_ENDPOINT_HOSTS", ",".join(hosts))
        return server

    yield start
    for server in servers:
        server.close()


def register(team, server, **given):
    usual = {"name": "router", "version": "1", "kind": "json", "url": server.url}
    return register_endpoint(team.lead, team.project, Registration(**usual | given))


def ask_for_run(team, gold, endpoint, split="test", user=None, **plan):
    version = lock_plan(team.lead, team.project, Plan.from_data(floor(0.5) | plan), gold.card.card)
    return request_endpoint_run(user or team.lead, gold, version, split, endpoint)

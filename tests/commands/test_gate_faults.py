"""The gate against a scripted server. No fault may look like PASS or FAIL."""

import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from goldgate.gate import judging
from tests.commands.examples import write_table
from tests.support.scored import floor, frozen, predicted
from tests.support.servers import free_port

HANG_UP = (0, "")
RUNNING = (200, {"state": "running", "no_worker": False})
NO_WORKER = (200, {"state": "queued", "no_worker": True})
DONE = (200, {"state": "done", "no_worker": False, "result": {"run": 1, "verdict": "PASS", "notes": []}})
RUN = {"number": 1, "candidate": {"name": "model"}, "gold_set": "v1", "split": "test"}


def refused(message):
    return {"error": {"code": "refused", "message": message, "problems": [], "unlisted": 0}}


class Scripted(BaseHTTPRequestHandler):
    """Gives each address its replies in turn, and the last one for ever."""

    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        address = self.path.partition("/labels/api/v1/projects/p/")[2]
        self.server.asked.append(address)
        replies = self.server.script[address]
        status, body = replies.pop(0) if len(replies) > 1 else replies[0]
        if status:
            self.send_response(status)
            self.send_header("Content-Type", "text/html" if isinstance(body, str) else "application/json")
            self.send_header("Location", "/elsewhere/")
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def server(team, tmp_path, monkeypatch):
    labels = ["billing", "outage"] * 10
    scorecard = team.evaluate(frozen(team, labels), floor(0.5), predicted(labels)).scorecard
    monkeypatch.setenv("GOLDGATE_TOKEN", "gg_secret")
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(judging, "FIRST_PAUSE", 0.001)
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.asked, server.scorecard = [], scorecard
        server.script = {
            "plans/1/": [(200, {"number": 1})],
            "runs/": [(202, {"id": 7})],
            "jobs/7/": [DONE],
            "runs/1/": [(200, RUN)],
            "runs/1/scorecard/": [(200, scorecard)],
        }
        server.file = write_table(tmp_path / "model.csv", "id label", [(1, "billing")])
        url = f"http://127.0.0.1:{server.server_port}/labels"
        server.gate = ["gate", "--url", url, "p", "v1", "--plan", 1, "--predictions", server.file]
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_it_waits_through_a_brief_outage_and_uploads_once(goldgate, server):
    outage = [HANG_UP, HANG_UP, (502, "Bad Gateway"), (404, "No route"), (503, refused("No database.")), NO_WORKER]
    server.script["jobs/7/"] = [RUNNING, *outage, RUNNING, DONE]
    server.script["runs/1/scorecard/"].insert(0, (504, "Timeout"))

    assert goldgate.run(*server.gate).stdout.startswith("PASS: ")
    assert server.asked.count("runs/") == 1


@pytest.mark.parametrize(
    ("address", "reply", "said"),
    [
        ("plans/1/", (200, "<html>Sign in to the network</html>"), "not as Goldgate does"),
        ("plans/1/", (301, ""), "redirect to /elsewhere/"),
        ("plans/1/", (401, refused("This token was revoked.")), "revoked"),
        ("runs/", (413, "Request Entity Too Large"), "status 413"),
        ("runs/", HANG_UP, "cannot be reached"),
        ("jobs/7/", (500, ""), "status 500"),
        ("jobs/7/", NO_WORKER, "no worker"),
        ("jobs/7/", (200, {"state": "failed", **refused("The job was cancelled.")}), "cancelled"),
        ("jobs/7/", (200, []), "unexpected"),
        ("runs/1/scorecard/", (200, {"verdict": "PASS"}), "unexpected"),
        ("runs/1/scorecard/", (200, {"verdict": "FAIL"}), "two different verdicts"),
    ],
)
def test_a_fault_of_the_server_exits_with_2_and_says_why(goldgate, server, monkeypatch, address, reply, said):
    monkeypatch.setattr(judging, "OUTAGE_SECONDS", 0.01)
    server.script[address] = [reply]

    done = goldgate.run(*server.gate, status=2)

    assert said in done.stderr
    assert (done.stdout, "gg_secret" in done.stderr) == ("", False)
    assert set(server.asked) <= set(server.script)


def test_it_goes_through_the_proxy_that_the_environment_names(goldgate, server, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "")
    goldgate.run(*server.gate, "--url", f"http://127.0.0.1:{free_port()}/labels")
    assert "runs/" in server.asked


def test_it_gives_up_on_a_job_that_never_ends(goldgate, server):
    server.script["jobs/7/"] = [RUNNING]
    assert "no verdict within 1 s" in goldgate.run(*server.gate, "--timeout", 1, status=2).stderr


def test_a_mistake_on_this_side_exits_with_2_before_anything_is_sent(goldgate, server, monkeypatch):
    mistakes = [
        ("--url", "127.0.0.1"),
        ("--url", "http://[1"),
        ("--url", f"http://127.0.0.1:{free_port()}"),
        ("--plan", "missing.yaml"),
        ("--junit", server.file),
        ("--markdown", server.file / "gate.md"),
    ]
    for mistake in mistakes:
        assert "Traceback" not in goldgate.run(*server.gate, *mistake, status=2).stderr
    monkeypatch.delenv("GOLDGATE_TOKEN")

    assert "GOLDGATE_TOKEN" in goldgate.run(*server.gate, status=2).stderr
    assert (server.asked, server.file.read_text().split()) == ([], ["id,label", "1,billing"])


def test_a_fault_that_cannot_even_be_reported_is_still_no_verdict(installation, server):
    reader, writer = os.pipe()
    os.close(reader)
    command = installation.command(*server.gate, "--json")

    status = subprocess.run(command, env=installation.env, stdout=writer, stderr=writer).returncode

    os.close(writer)
    assert status == 2

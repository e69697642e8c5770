import io
import json
import os
import signal
import socket
import sqlite3
from contextlib import closing
from urllib.error import HTTPError

import pytest

from tests.commands.examples import Example
from tests.stacks.visitor import Visitor, signed_in_lead
from tests.support.installation import Background, Installation
from tests.support.servers import wait_until


@pytest.fixture
def installation(tmp_path):
    return Installation(tmp_path / "home")


def query(installation, sql):
    with closing(sqlite3.connect(installation.home / "goldgate.sqlite3", timeout=60)) as database:
        return database.execute(sql).fetchall()


def job_process(server):
    return next((pid for pid, command in server.processes().items() if " worker " in command), None)


def test_two_agents_label_through_the_api_and_the_work_outlasts_a_kill(installation, tmp_path):
    installation.run("import", "tickets", "p", Example(installation, tmp_path).tickets_file(7))
    tokens = []
    for name in "ab":
        installation.run("member", "add", "p", name, "--role", "agent")
        tokens.append(installation.json("token", "create", name)["token"])
    installation.run("round", "start", "p")

    with installation.started("serve", "--port", 0, "--json") as server:
        api = Visitor(json.loads(server.first_line())["url"])
        with pytest.raises(HTTPError, match="401"):
            api.call("wrong", "projects/p/assignments/")
        for token in tokens:
            reply, texts = api.call(token, "projects/p/assignments/"), []
            while reply["assignments"]:
                first = reply["assignments"][0]
                texts.append(first["ticket"]["text"])
                reply = api.call(
                    token, f"assignments/{first['id']}/judgment/", answers={"queue": ["billing", "outage"]}
                )
                assert reply["labels"] == {"queue": "outage"}
            assert (sorted(texts), reply["work"]) == ([f"Ticket {n}: café" for n in range(7)], "finished")
        os.killpg(server.process.pid, signal.SIGKILL)

    assert installation.json("agreement", "p")["questions"]["queue"]["agreed"] == 7


def test_serve_runs_jobs_in_a_process_that_it_replaces_when_killed(installation, tmp_path):
    example = Example(installation, tmp_path)
    with installation.started("serve", "--port", 0, "--json") as server:
        printed = json.loads(server.first_line())
        assert printed["data"] == str(installation.home / "goldgate.sqlite3")
        assert Visitor(printed["url"]).accept(printed["first_account"], username="admin")[1] == "/"
        lead = signed_in_lead(installation, printed["url"])
        killed = wait_until(lambda: job_process(server))
        os.kill(killed, signal.SIGKILL)

        lead.upload_tickets(example.tickets_file(3))

        done = wait_until(lambda: query(installation, "SELECT worker FROM workspace_job WHERE state = 'done'"))
        assert done == [(f"{socket.gethostname()}:{job_process(server)}",)]
        assert job_process(server) != killed
        assert len(server.stdout.splitlines()) == 1


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.kill, signal.SIGTERM), (os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL), (os.killpg, signal.SIGHUP)],
    ids=["SIGTERM", "Ctrl-C", "SIGKILL", "closed terminal"],
)
def test_serve_leaves_no_process_behind(installation, send, number):
    with installation.started("serve", "--port", 0) as server:
        wait_until(lambda: job_process(server))
        if number != signal.SIGKILL:  # That one comes while the job process is still starting.
            wait_until(lambda: query(installation, "SELECT 1 FROM workspace_worker"))
        assert len(server.processes()) == 4

        send(server.process.pid, number)

        wait_until(lambda: not server.processes(), seconds=30)
        assert server.stderr == ""


def test_processes_that_have_worked_are_replaced_once_they_rest(installation, tmp_path):
    example = Example(installation, tmp_path)
    installation.env["GOLDGATE_REST_SECONDS"] = "1"
    with installation.started("serve", "--port", 0, "--workers", 1, "--json") as server:
        url = json.loads(server.first_line())["url"]
        wait_until(lambda: len(server.processes()) == 3)
        first = server.processes().keys() - {server.process.pid}

        lead = signed_in_lead(installation, url)
        lead.upload_tickets(example.tickets_file(3))
        lead.submit("/projects/p/tickets/import/", file=io.BytesIO(b"text\n" + (b"large " * 200 + b"\n") * 25_000))

        wait_until(lambda: not first & server.processes().keys() and len(server.processes()) == 3)
        assert "Ticket 2" in lead.open("/projects/p/tickets/")[0]
        assert server.stderr == ""


def test_a_restart_from_another_folder_finds_the_data_and_says_where_it_is(installation, tmp_path):
    del installation.env["GOLDGATE_HOME"]
    installation.env["XDG_DATA_HOME"] = str(tmp_path / "data")
    Example(installation, tmp_path)

    with Background.running(installation.command("serve", "--port", 0), installation.env, tmp_path) as server:
        lead = signed_in_lead(installation, server.first_line().removeprefix("Goldgate is at "))
        assert "/projects/p/" in lead.open("/")[0]
        assert f"Data: {tmp_path}/data/goldgate/goldgate.sqlite3" in server.stdout
        assert lead.site.startswith("http://127.0.0.1:")


def test_a_port_in_use_is_explained(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refusal = installation.json("serve", "--port", taken.getsockname()[1], status=2)
    assert "Choose another --port" in refusal["error"]["message"]

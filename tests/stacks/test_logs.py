"""No log holds ticket text, whatever goes wrong."""

import json
import logging
import socket
import sqlite3
from contextlib import closing, suppress
from http.client import HTTPException
from urllib.parse import urlsplit

import psycopg
import pytest

from goldgate.logs import JsonLines
from tests.commands.examples import Example, write_table
from tests.stacks.compose import SERVICES
from tests.stacks.visitor import Visitor
from tests.support.installation import Installation
from tests.support.servers import wait_until

NAME = "Lindqvist"


def test_a_server_logs_json_lines_with_no_search_link_header_or_error_message(tmp_path):
    goldgate = Installation(tmp_path / "home", {"GOLDGATE_LOG_LEVEL": "info"})
    Example(goldgate, tmp_path)
    link = goldgate.json("member", "add", "p", "lead", "--role", "lead")["link"]
    with closing(sqlite3.connect(goldgate.home / "goldgate.sqlite3")) as database:
        for table in ("labeling_ticket", "workspace_token"):
            database.execute(
                f"CREATE TRIGGER {table}s AFTER INSERT ON {table} BEGIN SELECT RAISE(ABORT, '{NAME}'); END"
            )

    with goldgate.started("serve", "--port", 0, "--workers", 1, "--json") as server:
        lead = Visitor(json.loads(server.first_line())["url"])
        lead.accept(link)
        lead.open(f"/projects/p/tickets/?words={NAME}")
        for path, data, headers in [
            (f"/{NAME}/", None, {}),
            ("/", None, {"Host": f"{NAME}.example"}),
            (f"/account/?{NAME}", b"", {"Origin": f"https://{NAME}.example"}),
            (f"/?{NAME * 1000}", None, {}),
        ]:
            with pytest.raises((OSError, HTTPException)):
                lead.open(path, data, headers)
        with socket.create_connection(("127.0.0.1", urlsplit(lead.site).port)) as raw:
            raw.sendall(f"{NAME} wrote this\r\n\r\n".encode())
            assert b" 400 " in raw.recv(100)
        with pytest.raises(OSError, match="500"):
            lead.submit("/account/", to=f"/account/tokens/?{NAME}")
        lead.upload_tickets(write_table(tmp_path / f"{NAME}.csv", "id text", [(1, f"I am {NAME}")]))
        wait_until(lambda: server.stderr.count("The job raised") == 3)
        server.stop()
        log = server.stderr

    assert NAME.lower() not in log.lower()
    assert link.split("/")[-2] not in log
    lines = [json.loads(line) for line in log.splitlines()]
    assert {("tickets", 200), ("new_token", 500)} <= {(line.get("route"), line.get("status")) for line in lines}
    (crash,) = (line["errors"] for line in lines if line["message"] == "A request crashed.")
    assert (crash[-1]["type"], crash[-1]["code"]) == ("sqlite3.IntegrityError", "SQLITE_CONSTRAINT_TRIGGER")
    assert any(frame.endswith(" create_token") for frame in crash[0]["stack"])


@pytest.mark.parametrize(
    ("message", "values", "logged"),
    [
        (f"Row: {NAME}", (), "…"),
        ("Row %d: %s, %r", (3, NAME, KeyError(NAME)), "Row 3: …, 'KeyError'"),
        ("Task %(name)s took %(seconds)s", ({"name": NAME, "seconds": 1.5},), "Task … took 1.5"),
        ("Malformed %d", (NAME,), "…"),
    ],
)
def test_of_a_librarys_line_only_the_wording_and_numbers_are_kept(message, values, logged):
    record = logging.LogRecord("celery.app.trace", logging.ERROR, "", 1, message, values, None)
    assert json.loads(JsonLines().format(record))["message"] == logged


def test_the_compose_file_keeps_rows_out_of_postgresqls_own_log(postgres):
    for name, options in (("Default", ""), (NAME, " ".join(SERVICES["postgres"]["command"][1:]))):
        with psycopg.connect(postgres.url(), options=options) as database, suppress(psycopg.IntegrityError):
            database.execute("CREATE TEMPORARY TABLE ticket (text text CHECK (text = ''))")
            database.execute(f"INSERT INTO ticket VALUES ('I am {name}')")

    assert "I am Default" in postgres.logs()
    assert NAME not in postgres.logs()

"""Situations that only show at full size, through the real command and server."""

import json
import random
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.support.installation import Installation

# A small parent, because a child's peak starts from its parent's size. macOS counts in bytes, Linux in KiB.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> (20 if sys.platform == "darwin" else 10))
"""


def project_in(folder, labels):
    goldgate = Installation(folder)
    (folder / "card.json").write_text(json.dumps({"task": "Route.", "questions": [{"key": "queue", "labels": labels}]}))
    goldgate.run("project", "create", "big", "--card", "card.json")
    return goldgate


def write_tickets(path, numbers, filler=""):
    path.write_text("id,text\n" + "".join(f"{n},Ticket {n} {filler}\n" for n in numbers))


def post(url, token, body):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    with build_opener(ProxyHandler({})).open(Request(url, json.dumps(body).encode(), headers)) as reply:
        return json.load(reply)


def test_four_people_go_on_labeling_through_a_30_mb_import_on_sqlite(tmp_path):
    goldgate, tokens = project_in(tmp_path, ["a", "b"]), []
    write_tickets(tmp_path / "first.csv", range(20_000))
    write_tickets(tmp_path / "big.csv", range(20_000, 120_000), "word " * 57)
    goldgate.run("import", "tickets", "big", "first.csv")
    goldgate.run("round", "start", "big")
    for name in "wxyz":
        goldgate.run("member", "add", "big", name, "--role", "agent")
        tokens.append(goldgate.json("token", "create", name)["token"])

    with goldgate.serving() as server, goldgate.started("import", "tickets", "big", "big.csv") as importer:

        def label(token):
            """How many tickets were stored each time that one of this person's judgments had been."""
            api, stored = f"{server['url']}/api/v1", set()
            desk = post(f"{api}/projects/big/assignments/", token, {})
            with closing(sqlite3.connect(server["data"])) as database:
                while importer.process.poll() is None and desk["assignments"]:
                    answer = {"answers": {"queue": ["a"]}}
                    desk = post(f"{api}/assignments/{desk['assignments'][0]['id']}/judgment/", token, answer)
                    stored |= {database.execute("SELECT MAX(id) FROM labeling_ticket").fetchone()[0]}
            return stored

        with ThreadPoolExecutor(4) as pool:
            seen = list(pool.map(label, tokens))
        assert importer.process.wait() == 0

    assert (tmp_path / "big.csv").stat().st_size > 30_000_000
    assert all(len([count for count in stored if 20_000 < count < 120_000]) >= 2 for stored in seen)


def test_agreement_on_50000_tickets_with_150_labels_fits_in_a_few_hundred_mb(tmp_path):
    labels, rng = [f"label-{n}" for n in range(150)], random.Random(1)
    goldgate = project_in(tmp_path, labels)
    write_tickets(tmp_path / "tickets.csv", range(50_000))
    truths = rng.choices(labels, k=50_000)
    rows = (
        f"{n},{rater},{truth if rng.random() < 0.9 else rng.choice(labels)}\n"
        for n, truth in enumerate(truths)
        for rater in "xyz"
    )
    (tmp_path / "labels.csv").write_text("id,rater,label\n" + "".join(rows))
    goldgate.run("import", "tickets", "big", "tickets.csv")
    goldgate.run("import", "labels", "big", "labels.csv")

    command = [sys.executable, "-c", PEAK_MEMORY, *goldgate.command("agreement", "big", "--json")]
    report, megabytes = subprocess.check_output(command, env=goldgate.env).splitlines()

    # Two people each give the true label nine times in ten, and otherwise match by chance alone.
    assert json.loads(report)["questions"]["queue"]["alpha"]["value"] == pytest.approx(0.81, abs=0.01)
    assert int(megabytes) < 300

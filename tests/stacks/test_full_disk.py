"""The embedded stack on a small file system of its own, which exists only for the server."""

import json
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError

import pytest

from tests.commands.examples import Example
from tests.stacks.visitor import Visitor
from tests.support.installation import Background, Installation
from tests.support.servers import program, wait_until

SIZE = 48 * 2**20
_MOUNTED = f'mount -t tmpfs -o size={SIZE} tmpfs "$GOLDGATE_HOME" && cp -a "$0"/. "$GOLDGATE_HOME" && exec "$@"'


def test_a_full_disk_is_named_and_an_import_fails_before_it_stops_labeling(tmp_path):
    unshare = [program("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*unshare, "true"]).returncode:
        pytest.skip("This system allows no mount namespace")
    prepared, small = Installation(tmp_path / "prepared"), Installation(tmp_path / "small")
    example = Example(prepared, tmp_path)
    prepared.run("import", "tickets", "p", example.tickets_file(3))
    prepared.run("round", "start", "p")
    link = prepared.json("member", "add", "p", "lead", "--role", "lead")["link"]
    command = [*unshare, "sh", "-c", _MOUNTED, prepared.home, *small.command("serve", "--port", 0, "--json")]

    with Background.running(command, small.env, tmp_path) as server:
        lead = Visitor(json.loads(server.first_line())["url"])
        lead.accept(link)
        token = re.search(r"gg_[\w-]{43}", lead.submit("/account/", to="/account/tokens/")[0])[0]
        lease = lead.call(token, "projects/p/assignments/")["assignments"][0]["id"]
        disk = Path(f"/proc/{server.process.pid}/root{small.home}")
        assert shutil.disk_usage(disk).total == SIZE

        def leave(free):
            (disk / "filler").unlink(missing_ok=True)
            with suppress(OSError):  # The server may take the last page first.
                (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - free))

        def judge():
            return lead.call(token, f"assignments/{lease}/judgment/", answers={"queue": ["billing"]})

        leave(0)
        with pytest.raises(HTTPError, match="503") as refused:
            judge()
        assert json.load(refused.value)["error"]["message"] == "The server's disk is full."
        assert "Round 1" in lead.open("/projects/p/rounds/")[0]

        leave(SIZE // 8 + 2_500_000)  # Room for the file, and not for its tickets.
        job = lead.upload_tickets(example.tickets_file(20_000))
        wait_until(lambda: "disk is nearly full" in lead.open(job)[0])

        assert judge()["labels"] == {"queue": "billing"}
        authorized = {"Authorization": f"Bearer {token}"}
        assert len(json.loads(lead.open("/api/v1/projects/p/tickets/", None, authorized)[0])["results"]) == 3
        assert json.loads(lead.open("/api/v1/projects/p/rounds/1/", None, authorized)[0])["judgments"] == 1

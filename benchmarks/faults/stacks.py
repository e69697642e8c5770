"""The two stacks as processes on loopback, and the faults that each can meet. Only these processes are signalled."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import cycle
from pathlib import Path
from typing import Any

import psycopg

from tests.support.installation import Background, Installation
from tests.support.servers import Postgres, Redis, children, free_port, program, wait_until

FULL_DISK, STORING = "full disk", "job while it stores rows"
_OUTAGE_SECONDS = 1.5
_ROOT = Path(__file__).parents[2]


class Service:
    """A `goldgate` command that can be killed whole and started again."""

    def __init__(self, stack: "Stack", *args: object) -> None:
        self.stack, self.command = stack, stack.goldgate.command(*args)
        self.start()
        stack.exits.callback(lambda: self.running.stop())

    def start(self) -> None:
        logs = Path(tempfile.mkdtemp(prefix="log-", dir=self.stack.folder))
        self.running = Background(self.command, self.stack.goldgate.env, self.stack.folder, logs)

    def kill(self) -> None:
        os.killpg(self.running.process.pid, signal.SIGKILL)
        wait_until(lambda: not self.running.processes())
        self.running.process.wait()
        self.start()
        self.running.first_line()


class Stack:
    ports: list[int]
    services: list[Service]
    faults: dict[str, Callable[[], None]]

    def __init__(self, folder: Path, exits: ExitStack, env: dict[str, str]) -> None:
        self.folder, self.exits, self.goldgate = folder, exits, Installation(folder / "home", env)
        command = [sys.executable, "-m", "benchmarks.faults.projects"]
        self.tokens = json.loads(subprocess.check_output(command, env=self.goldgate.env, cwd=_ROOT))

    def connect(self) -> Any:
        raise NotImplementedError

    def query(self, statement: str) -> list[Any]:
        with closing(self.connect()) as database:
            cursor = database.execute(statement)
            return list(cursor.fetchall()) if cursor.description else []

    def busy_workers(self, stage: str = "") -> dict[int, int]:
        """The process that holds each running job, by the job's id."""
        rows = self.query(f"SELECT id, worker FROM workspace_job WHERE state = 'running' AND stage LIKE '{stage}%'")
        return {job: int(worker.rpartition(":")[2]) for job, worker in rows}

    def kill_a_storing_job(self) -> bool:
        """Whether there was one. The moment is too short to list processes first."""
        for pid in self.busy_workers("Storing").values():
            with suppress(ProcessLookupError):
                if os.getpgid(pid) in (service.running.process.pid for service in self.services):
                    os.kill(pid, signal.SIGKILL)
                    return True
        return False

    def processes(self) -> set[int]:
        return {pid for service in self.services for pid in service.running.processes()}

    def age_abandoned_jobs(self) -> None:
        """Stands in for the half minute after which a killed worker's job counts as silent."""
        busy, living = self.busy_workers(), self.processes()
        for job, pid in busy.items():
            if pid not in living:
                held = f"id = {job} AND worker LIKE '%:{pid}'"
                self.query(f"UPDATE workspace_job SET heartbeat_at = '2000-01-01 00:00:00' WHERE {held}")

    def log(self) -> str:
        return "".join(path.read_text() for path in self.folder.glob("log-*/stderr"))


class Embedded(Stack):
    def __init__(self, folder: Path, exits: ExitStack) -> None:
        super().__init__(folder, exits, {})
        self.ports = [free_port()]
        self.server = Service(self, "serve", "--port", *self.ports)
        self.services = [self.server]
        self.faults = {
            "web process": self._kill_web_process,
            "whole server": self.server.kill,
            FULL_DISK: lambda: _refuse_writes(self.server.running.process.pid),
        }

    def connect(self) -> Any:
        return sqlite3.connect(self.goldgate.home / "goldgate.sqlite3", timeout=60, isolation_level=None)

    def _kill_web_process(self) -> None:
        def found() -> list[int]:
            commands = self.server.running.processes()
            del commands[self.server.running.process.pid]
            return [pid for pid, command in commands.items() if " serve " in command]

        os.kill(min(wait_until(found)), signal.SIGKILL)


class Team(Stack):
    def __init__(self, folder: Path, exits: ExitStack) -> None:
        self.postgres, self.redis = exits.enter_context(Postgres.running()), exits.enter_context(Redis.running())
        super().__init__(folder, exits, {"DATABASE_URL": self.postgres.url(), "REDIS_URL": self.redis.url()})
        self.ports = [free_port(), free_port()]
        webs = [Service(self, "serve", "--port", port, "--workers", 1) for port in self.ports]
        self.workers = [Service(self, "worker", "--concurrency", 1) for _ in range(2)]
        self.services, next_web = webs + self.workers, cycle(webs)
        self.faults = {
            "web": lambda: next(next_web).kill(),
            "worker": self._kill_worker,
            "Redis": lambda: self.redis.crash(_OUTAGE_SECONDS),
            "PostgreSQL": lambda: self.postgres.crash(_OUTAGE_SECONDS),
            FULL_DISK: self._fill_disk,
        }

    def connect(self) -> Any:
        return psycopg.connect(self.postgres.url(), autocommit=True)

    def _kill_worker(self) -> None:
        busy = set(self.busy_workers().values())
        max(self.workers, key=lambda worker: len(busy & worker.running.processes().keys())).kill()

    def _fill_disk(self) -> None:
        """PostgreSQL ends itself when it cannot write its log."""
        _refuse_writes(self.postgres.process.pid, **self.postgres.run_as)
        wait_until(lambda: self.postgres.process.poll() is not None or self.postgres.answers())
        if self.postgres.process.poll() is not None:
            self.postgres.start()


def _refuse_writes(parent: int, **run_as: Any) -> None:
    """For a while, a process and its children can write to no file. Any user may set this limit, and no disk fills."""

    def limit(size: str, pid: int) -> bool:
        command = [program("prlimit"), f"--pid={pid}", f"--fsize={size}:"]
        return subprocess.run(command, capture_output=True, cwd="/", **run_as).returncode == 0

    if not limit("0", parent):
        raise RuntimeError("This system does not let prlimit set a limit.")
    for child in children(parent):  # One may have ended meanwhile.
        limit("0", child)
    time.sleep(_OUTAGE_SECONDS)
    limit("unlimited", parent)  # First, as a new child inherits it.
    for child in children(parent):
        limit("unlimited", child)


STACKS = {"team": Team, "embedded": Embedded}


@contextmanager
def started(name: str) -> Iterator[Stack]:
    with tempfile.TemporaryDirectory(prefix="goldgate-faults-") as folder, ExitStack() as exits:
        yield STACKS[name](Path(folder), exits)

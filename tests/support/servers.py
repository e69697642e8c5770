"""Throwaway PostgreSQL and Redis servers on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import SkipTest

import psycopg
import redis


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up after {seconds} s"
        time.sleep(0.05)
    return result


def program(name):
    """Skips the test when the program is missing."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = str(debian[-1]) if debian else shutil.which(name)
    if not found:
        raise SkipTest(f"{name} is not installed")
    return found


def children(pid):
    """Those that have not ended."""
    listing = subprocess.run([program("ps"), "-o", "pid=,stat=", "--ppid", str(pid)], capture_output=True, text=True)
    return [int(child) for child, state in map(str.split, listing.stdout.splitlines()) if state[0] != "Z"]


class Server:
    """Keeps its port and its files when it is killed and started again."""

    stop_signal = signal.SIGTERM

    def __init__(self, folder):
        self.folder, self.port, self.run_as = folder, free_port(), {}

    @classmethod
    @contextmanager
    def running(cls, **options):
        with tempfile.TemporaryDirectory(prefix="goldgate-server-") as folder:
            server = cls(folder, **options)
            server.start()
            try:
                yield server
            finally:
                server.stop()

    def start(self):
        with Path(self.folder, "server.log").open("a") as log:
            self.process = subprocess.Popen(self.command(), cwd=self.folder, stdout=log, stderr=log, **self.run_as)
        wait_until(self.answers)

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(30)

    def logs(self):
        return "".join(path.read_text() for path in Path(self.folder).glob("*.log"))

    def crash(self, seconds):
        """Kills it with all its children, and starts it again after a while."""
        self.process.send_signal(signal.SIGSTOP)  # So that it forks no more, and reaps none.
        wait_until(lambda: not [os.kill(pid, signal.SIGKILL) for pid in children(self.process.pid)])
        self.process.kill()
        self.process.wait()
        time.sleep(seconds)
        self.start()


class Postgres(Server):
    stop_signal = signal.SIGQUIT

    def __init__(self, folder, settings=()):
        super().__init__(folder)
        self.settings = [f"--{setting}" for setting in settings]
        initdb = [program("initdb"), "-D", folder, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"]
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            self.run_as = {"user": "nobody"}
        subprocess.run([*initdb, "--locale=C"], check=True, capture_output=True, cwd=folder, **self.run_as)

    def command(self):
        listening = ["-h", "127.0.0.1", "-p", str(self.port), "-k", self.folder]
        return [program("postgres"), "-D", self.folder, *listening, *self.settings]

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def answers(self):
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self, name):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f'CREATE DATABASE "{name}"')
        return self.url(name)


class Redis(Server):
    def command(self):
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def answers(self):
        try:
            with redis.Redis.from_url(self.url()) as client:
                return client.ping()
        except redis.ConnectionError:
            return False

"""The real `goldgate` command, run as a user would run it, against an installation of its own."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.servers import program, wait_until

_CONFIGURING = ("GOLDGATE_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "PYTHONPATH")
PROGRAM = Path(sys.executable).with_name("goldgate")


def plain_environment():
    """This process's environment, less all that would configure Goldgate."""
    return {name: value for name, value in os.environ.items() if not name.startswith(_CONFIGURING)}


def _no_json(constant):
    raise ValueError(f"{constant} is not JSON")


class Commands:
    def run(self, *args, status=0, cwd=None):
        """The finished command, which must have ended with this exit status. None takes any."""
        done = self.execute([*map(str, args)], cwd)
        assert status in (None, done.returncode), f"Exit status {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def json(self, *args, **options):
        """Fails unless standard output is exactly one JSON document."""
        return json.loads(self.run(*args, "--json", **options).stdout, parse_constant=_no_json)


class Installation(Commands):
    def __init__(self, home, env=None, executable=PROGRAM):
        self.home, self.executable = Path(home), executable
        self.env = plain_environment() | {"GOLDGATE_HOME": str(home)} | (env or {})
        self.home.mkdir(parents=True, exist_ok=True)

    def command(self, *args):
        return [str(self.executable), *map(str, args)]

    def execute(self, args, cwd):
        command, folder = self.command(*args), cwd or self.home
        return subprocess.run(command, env=self.env, cwd=folder, capture_output=True, text=True, timeout=120)

    def started(self, *args):
        return Background.running(self.command(*args), self.env, self.home)

    @contextmanager
    def serving(self, command="serve", *args):
        """Yields the document that `serve` or `demo` prints. Its "url" answers."""
        with self.started(command, "--port", 0, "--json", *args) as server:
            yield json.loads(server.first_line())


class Background:
    """A command that keeps running, in a process group of its own."""

    def __init__(self, command, env, cwd, logs):
        self._out, self._err = logs / "stdout", logs / "stderr"
        with self._out.open("w") as out, self._err.open("w") as err:
            self.process = subprocess.Popen(
                command, env=env, cwd=cwd, stdin=subprocess.DEVNULL, stdout=out, stderr=err, start_new_session=True
            )

    @classmethod
    @contextmanager
    def running(cls, command, env, cwd):
        with tempfile.TemporaryDirectory(prefix="goldgate-logs-") as logs:
            background = cls(command, env, cwd, Path(logs))
            try:
                yield background
            finally:
                background.stop()
                sys.stderr.write(background.stderr)  # pytest shows it when the test fails.

    @property
    def stdout(self):
        return self._out.read_text()

    @property
    def stderr(self):
        return self._err.read_text()

    def first_line(self):
        wait_until(lambda: "\n" in self.stdout or self.process.poll() is not None, seconds=120)
        assert self.process.poll() is None, f"It has ended.\n{self.stdout}\n{self.stderr}"
        return self.stdout.splitlines()[0]

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)

    def processes(self):
        """The command line of each living process that it has started, and its own, by process id."""
        columns = ["-o", "pid=", "-o", "pgid=", "-o", "stat=", "-o", "args="]
        listing = subprocess.run(
            [program("ps"), "-A", "-ww", *columns], capture_output=True, text=True, check=True
        ).stdout
        rows = (line.split(None, 3) for line in listing.splitlines())
        return {int(row[0]): row[3] for row in rows if row[1:2] == [str(self.process.pid)] and row[2][0] != "Z"}

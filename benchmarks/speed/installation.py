"""An installation of the benchmark's own, and the meters on it."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

from tests.support.installation import plain_environment
from tests.support.servers import children

T = TypeVar("T")


class NotDone(RuntimeError):
    """A step did not do its work, so its time would mean nothing."""


class Figure(NamedTuple):
    seconds: float
    megabytes: int | None = None  # the peak of the largest process
    queries: int | None = None
    remark: str = ""


class Site:
    def __init__(self, folder: Path, database_url: str | None) -> None:
        self.folder, self._tally = folder, folder / "queries"
        self._tally.touch()
        self.environment = plain_environment() | {"GOLDGATE_HOME": str(folder / "home")}
        self.environment |= {"DATABASE_URL": database_url} if database_url else {}
        self.environment |= {"PYTHONPATH": str(Path(__file__).with_name("probe")), "BENCH_FOLDER": str(folder)}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self._server, self.url = 0, ""
        self._tokens: dict[str, str] = {}

    def _start(self, words: list[str], **settings: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "goldgate", *words, *(["--json"] if words != ["--help"] else [])]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment | settings, stdout=subprocess.PIPE)

    def timed(self, *words: object, **settings: str) -> tuple[Figure, Any]:
        """A whole command, with its start-up, and its document. Only a verdict may have a status other than 0."""
        queries, start = self._queries(), time.perf_counter()
        with self._start([*map(str, words)], **settings) as process:
            output = process.stdout.read()
        seconds = time.perf_counter() - start
        document = json.loads(output) if output.startswith(b"{") else {}
        if process.returncode and "verdict" not in document:
            raise NotDone(f"goldgate {words[:6]}: {output[:500]!r}")
        return Figure(seconds, _megabytes("VmHWM", self.folder / "status"), self._queries() - queries), document

    def run(self, *words: object) -> Any:
        return self.timed(*words)[1]

    def token(self, username: str) -> str:
        if username not in self._tokens:
            self._tokens[username] = self.run("token", "create", username)["token"]
        return self._tokens[username]

    @contextmanager
    def serving(self, *command: str) -> Iterator[None]:
        """Starts `goldgate serve`, or another command that serves, unless a server is running."""
        if self.url:
            yield
            return
        with self._start([*(command or ("serve", "--workers", "2")), "--port", "0"]) as server:
            try:
                self._server, self.url = server.pid, json.loads(server.stdout.readline())["url"].rstrip("/")
                self._await_answer()
                yield
            finally:
                self.url = ""
                server.terminate()

    def _await_answer(self) -> None:
        """The address is printed before the web workers are there."""
        with closing(HTTPConnection(urlsplit(self.url).netloc)) as connection:
            connection.request("GET", "/health/")
            if (status := connection.getresponse().status) != HTTPStatus.OK:
                raise NotDone(f"The server's health is {status}.")

    def job(self, work: Callable[[], T]) -> tuple[Figure, T]:
        """From the request until the result is there. Its queries are the command's, and are counted there."""
        figure, result = self._served(work, 1)
        return figure._replace(queries=None), result

    def write(self, work: Callable[[], T]) -> tuple[Figure, T]:
        return self._served(work, 1)

    def read(self, work: Callable[[], T]) -> tuple[Figure, T]:
        """The median of up to 15, after a first visit that is given too."""
        first = self._served(work, 1)[0].seconds
        figure, result = self._served(work, 15 if first < 0.05 else 5 if first < 1 else 1)
        return figure._replace(remark=f"first {1000 * first:,.0f} ms"), result

    def round_trips(self, work: Callable[[], list[float]]) -> Figure:
        """The median of the times that `work` gives."""
        spent, trips = self._served(work, 1)
        return Figure(median(trips), spent.megabytes, round(spent.queries / len(trips)))

    def _served(self, work: Callable[[], T], repeats: int) -> tuple[Figure, T]:
        for pid in (processes := self._processes()):
            with suppress(OSError):
                Path(f"/proc/{pid}/clear_refs").write_text("5")  # Resets the peak.
        times, counts = [], []
        for _ in range(repeats):
            queries, start = self._queries(), time.perf_counter()
            result = work()
            times.append(time.perf_counter() - start)
            counts.append(self._queries() - queries)
        peak = max(_megabytes("VmHWM", f"/proc/{pid}/status") for pid in processes)
        return Figure(median(times), peak, min(counts)), result

    def memory(self) -> int:
        """Of the whole server, counting once each page that its processes share."""
        return sum(_megabytes("Pss", f"/proc/{pid}/smaps_rollup") for pid in self._processes())

    def _processes(self) -> list[int]:
        return [self._server, *children(self._server)]

    def _queries(self) -> int:
        return self._tally.stat().st_size


def _megabytes(field: str, file: Path | str) -> int:
    with suppress(OSError, TypeError):  # It has ended.
        return int(re.search(rf"^{field}:\s+(\d+)", Path(file).read_text(), re.MULTILINE)[1]) // 1024
    return 0

"""An installation of the benchmark's own, and the meters on it."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from tests.support.installation import plain_environment
from tests.support.servers import children

_VERDICTS = (0, 1, 3)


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
        self._server = 0

    def _start(self, words: list[str], **settings: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "goldgate", *words, *(["--json"] if words != ["--help"] else [])]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment | settings, stdout=subprocess.PIPE)

    def timed(self, *words: object, **settings: str) -> tuple[Figure, bytes]:
        """A whole command, with its start-up."""
        queries, start = self._queries(), time.perf_counter()
        with self._start([*map(str, words)], **settings) as process:
            output = process.stdout.read()
        seconds = time.perf_counter() - start
        if process.returncode not in _VERDICTS:
            raise RuntimeError(f"goldgate {words}: {output[:500]!r}")
        return Figure(seconds, _megabytes("VmHWM", self.folder / "status"), self._queries() - queries), output

    def run(self, *words: object) -> Any:
        return json.loads(self.timed(*words)[1])

    @contextmanager
    def serving(self) -> Iterator[str]:
        with self._start(["serve", "--port", "0", "--workers", "2"]) as server:
            self._server = server.pid
            try:
                yield json.loads(server.stdout.readline())["url"]
            finally:
                server.terminate()

    def job(self, work: Callable[[], object]) -> Figure:
        """From the request until the result is there. Its queries are the command's, and are counted there."""
        return self._served(work, 1)._replace(queries=None)

    def write(self, work: Callable[[], object]) -> Figure:
        return self._served(work, 1)

    def read(self, work: Callable[[], object]) -> Figure:
        """The median of five, after a first visit that is given too."""
        first = self._served(work, 1).seconds
        return self._served(work, 5 if first < 1 else 1)._replace(remark=f"first {1000 * first:,.0f} ms")

    def _served(self, work: Callable[[], object], repeats: int) -> Figure:
        for pid in (processes := self._processes()):
            with suppress(OSError):
                Path(f"/proc/{pid}/clear_refs").write_text("5")  # Resets the peak.
        times, counts = [], []
        for _ in range(repeats):
            queries, start = self._queries(), time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
            counts.append(self._queries() - queries)
        return Figure(median(times), max(_megabytes("VmHWM", f"/proc/{pid}/status") for pid in processes), min(counts))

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

"""Times the main job through the commands, the API and the pages.

    python -m benchmarks.main_job --tickets 100000

It makes an installation of its own. Set DATABASE_URL to an empty PostgreSQL database to use that.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import click

from benchmarks.clients import Agent, Lead
from benchmarks.inputs import RARE_WORD, write_inputs

AGENTS = 32
PAGES = ["", "tickets/", f"tickets/?words={RARE_WORD}", "tickets/?words=nowhere", "rounds/", "agreement/", "disputes/"]
LATER_PAGES = ["gold-sets/freeze/", "gold-sets/1/", "scorecards/1/", "audit-trail/"]


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.environment = os.environ | {"GOLDGATE_HOME": str(folder / "home")}

    def start(self, words: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "goldgate", *words.split(), "--json"]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE)

    def run(self, words: str, title: str = "") -> Any:
        start, process = time.perf_counter(), self.start(words)
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(f"goldgate {words}: {output[:500]!r}")
        if title:
            report(title, time.perf_counter() - start, f"{usage.ru_maxrss // 1024} MB")
        return json.loads(output)

    @contextmanager
    def serving(self) -> Iterator[str]:
        with self.start("serve --port 0") as server:
            assert server.stdout is not None
            try:
                yield json.loads(server.stdout.readline())["url"]
            finally:
                server.terminate()


def report(title: str, seconds: float, remark: str = "") -> None:
    print(f"{title:<44}{1000 * seconds:>10,.1f} ms  {remark}", flush=True)


def time_labeling(bench: Bench, url: str, tickets: int, seconds: float) -> None:
    agents = []
    for number in range(AGENTS):
        bench.run(f"member add bench agent-{number} --role agent")
        agents.append(Agent(url, "bench", bench.run(f"token create agent-{number}")["token"]))
    for agent, title in zip(agents, ("first judgment", "second judgment"), strict=False):
        report(f"API: submit and get next, {title}", median(agent.label(seconds, min(500, tickets // 10))))
    start = time.perf_counter()
    with ThreadPoolExecutor(AGENTS) as pool:
        trips = [trip for own in pool.map(lambda agent: agent.label(seconds, tickets // 100), agents) for trip in own]
    rate = len(trips) / (time.perf_counter() - start)
    report(f"API: {AGENTS} agents at once, median", median(trips), f"{rate:,.0f} labels a second")


@click.command()
@click.option("--tickets", default=100_000, show_default=True)
@click.option("--seconds", default=10.0, show_default=True, help="The longest that each labeling loop runs.")
@click.option("--seed", default=1, show_default=True)
def main(tickets: int, seconds: float, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        write_inputs(bench.folder, tickets, seed)
        bench.run("project create bench --card card.json")
        link = bench.run("member add bench lead --role lead", "Command: add a member")["link"]
        bench.run("import tickets bench tickets.csv --slice region", "Command: import tickets")
        bench.run("import labels bench labels.csv", "Command: import judgments")
        bench.run("agreement bench", "Command: agreement")
        bench.run("round start bench", "Command: start a round")
        with bench.serving() as url:
            lead = Lead(url, link)
            time_labeling(bench, url, tickets, seconds)
            for page in PAGES:
                report(f"Page: /{page}", lead.time(f"/projects/bench/{page}"))
            bench.run("round close bench 1")
            bench.run("import labels bench final.csv --final human", "Command: import final labels")
            bench.run("freeze bench v1 --dev-share 0", "Command: freeze")
            bench.run("export bench v1 export", "Command: export")
            bench.run("verify export", "Command: verify")
            bench.run("evaluate bench v1 --plan plan.json --predictions predictions.csv", "Command: evaluate")
            for page in LATER_PAGES:
                report(f"Page: /{page}", lead.time(f"/projects/bench/{page}"))


if __name__ == "__main__":
    main()

"""One run: each fault in turn, timed to meet judgments and jobs that are under way."""

import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from typing import Any

from benchmarks.faults.people import Agent, Lead, Ledger
from benchmarks.faults.projects import AGENTS
from benchmarks.faults.stacks import FULL_DISK, STORING, Stack

_PATIENCE_SECONDS = 300


class Run:
    """With `hurry`, a killed worker's job is taken back at once, and not after its silence."""

    def __init__(self, stack: Stack, seed: int, hurry: bool) -> None:
        self.stack, self.hurry, self.random = stack, hurry, random.Random(seed)
        self.ledger = Ledger()
        self.met: Counter[str] = Counter()
        self.leads = [Lead(stack.ports, stack.tokens["lead"], self.ledger, f"{seed} {n}") for n in range(2)]
        self.agents = [Agent(stack.ports, stack.tokens[name], self.ledger, f"{seed} {name}") for name in AGENTS]
        self.at_work: dict[Iterator[None], threading.Thread] = {}

    def go(self, kills: int, judgments: int) -> None:
        try:
            self._wait_for(self.leads[0].begin(partial(self.leads[0].start_round, judgments + 100)))
            self._meet(self._schedule(kills), judgments)
            self._wait_for(*self.at_work.values())
            self._wait("the last jobs", lambda: not self._count("state IN ('queued', 'running')"))
        finally:
            self.ledger.ended.set()

    def figures(self) -> dict[str, Any]:
        return {
            "faults": dict(self.met),
            "kills": self.met.total() - self.met[FULL_DISK],
            "judgments": len(self.ledger.judgments),
            "requests_sent_again": len(self.ledger.interruptions),
            "jobs_done": self._count("state = 'done'"),
            "jobs_failed": self._count("state = 'failed'"),
            "jobs_begun_again": self._count("tries > 1"),
        }

    def _schedule(self, kills: int) -> list[str]:
        """Whole turns through the stack's faults."""
        names = [STORING, *self.stack.faults]
        return names * -(-kills // (len(names) - 1))

    def _meet(self, faults: list[str], judgments: int) -> None:
        allowance, allowed = threading.Semaphore(0), 0
        for agent in self.agents:
            agent.begin(partial(agent.label, allowance))
        works = [self.leads[0].keep_importing(), self.leads[1].keep_judging()]
        for work in works:
            next(work)
        for number, fault in enumerate(faults, 1):
            share = judgments * number // len(faults) - allowed
            self._ask_for_jobs(works, until=self._a_job_is_running)
            allowance.release(share)
            if fault == STORING:
                self._ask_for_jobs(works, until=self.stack.kill_a_storing_job)
            else:
                self._wait_for_judgments(allowed + min(share // 3, self.random.randint(1, 10)))
                self.stack.faults[fault]()
            if self.ledger.ended.is_set():
                return
            self.met[fault] += 1
            allowed += share
            self._wait_for_judgments(allowed)
        while not self.ledger.ended.is_set() and not self._count(
            "kind = 'evaluate'"
        ):  # A short run meets each kind too.
            self._wait_for(self.at_work[works[1]])
            self.at_work[works[1]] = self.leads[1].begin(partial(next, works[1], None))
            self._wait_for(self.at_work[works[1]])

    def _ask_for_jobs(self, works: list[Iterator[None]], until: Callable[[], bool]) -> None:
        def ask() -> None:
            for lead, work in zip(self.leads, works, strict=True):
                if work not in self.at_work or not self.at_work[work].is_alive():
                    self.at_work[work] = lead.begin(partial(next, work, None))

        def begun() -> bool:
            if not any(thread.is_alive() for thread in self.at_work.values()):
                ask()
            return until()

        ask()
        self._wait("a job to begin", begun)

    def _a_job_is_running(self) -> bool:
        busy = set(self.stack.busy_workers().values())
        return bool(busy and busy & self.stack.processes())

    def _wait_for_judgments(self, count: int) -> None:
        self._wait(f"{count} judgments", lambda: len(self.ledger.judgments) >= count)

    def _wait_for(self, *threads: threading.Thread) -> None:
        self._wait("the leads' jobs", lambda: not any(thread.is_alive() for thread in threads))

    def _wait(self, what: str, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for turn in cycle(range(50)):
            if self.ledger.ended.is_set() or condition():
                return
            if time.monotonic() > deadline:
                self.ledger.findings.append(f"Waited {_PATIENCE_SECONDS} s for {what}.")
                self.ledger.ended.set()
            if self.hurry and turn == 49:
                self.stack.age_abandoned_jobs()
            time.sleep(0.015)

    def _count(self, condition: str) -> int:
        return int(self.stack.query(f"SELECT count(*) FROM workspace_job WHERE {condition}")[0][0])

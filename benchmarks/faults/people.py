"""Simulated agents and leads. They ask the API until it answers, and note what they are told."""

import json
import random
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPConnection, HTTPException
from itertools import count
from typing import Any

from benchmarks.faults.projects import JUDGED, LABELED
from benchmarks.inputs import LABELS

CUSTOMER = "Lindqvist"  # Is in every ticket and note, and must be in no log.
ROWS = 4_500  # A file is stored in three transactions, so that a kill can fall between them.


class Ended(Exception):
    """The run is over."""


@dataclass
class Ledger:
    judgments: dict[int, tuple[str, str]] = field(default_factory=dict)  # label and note, by assignment
    jobs: list[int] = field(default_factory=list)
    interruptions: list[str] = field(default_factory=list)  # requests that had to be sent again
    findings: list[str] = field(default_factory=list)
    ended: threading.Event = field(default_factory=threading.Event)

    def pause(self) -> None:
        if self.ended.wait(0.1):
            raise Ended


class Person:
    def __init__(self, ports: list[int], token: str, ledger: Ledger, seed: str) -> None:
        self.ports, self.token, self.ledger, self.random = ports, token, ledger, random.Random(seed)

    def call(self, path: str, body: Any = None, files: dict[str, str] | None = None) -> Any:
        kind, data = _form(body or {}, files) if files else ("application/json", body is not None and json.dumps(body))
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": kind}
        while True:
            try:
                with closing(HTTPConnection("127.0.0.1", self.random.choice(self.ports), timeout=120)) as web:
                    web.request("POST" if data else "GET", f"/api/v1/{path}", data or None, headers)
                    reply = web.getresponse()
                    status, text = reply.status, reply.read()
            except (OSError, HTTPException):
                status, text = 503, b""
            if status < 300:
                return json.loads(text)
            if status != 503:
                raise RuntimeError(f"{path} answered {status}: {text[:300]!r}")
            self.ledger.interruptions.append(path)
            self.ledger.pause()

    def begin(self, work: Callable[[], None]) -> threading.Thread:
        def noting_trouble() -> None:
            try:
                with suppress(Ended):
                    work()
            except Exception as error:
                self.ledger.findings.append(f"A client gave up: {error!r}")
                self.ledger.ended.set()

        thread = threading.Thread(target=noting_trouble, daemon=True)
        thread.start()
        return thread


class Agent(Person):
    leases: Sequence[Any] = ()

    def label(self, allowance: threading.Semaphore) -> None:
        while not self.ledger.ended.is_set():
            if allowance.acquire(timeout=0.1):
                self.judge()

    def judge(self) -> None:
        lease = (self.leases or self.call(f"projects/{LABELED}/assignments/", {})["assignments"])[0]["id"]
        label, note = self.random.choice(LABELS), f"{CUSTOMER} {self.random.random()}"
        reply = self.call(f"assignments/{lease}/judgment/", {"answers": {"queue": [label]}, "note": note})
        if lease in self.ledger.judgments:
            self.ledger.findings.append(f"Assignment {lease} was offered again after it was acknowledged.")
        self.ledger.judgments[lease], self.leases = (label, note), reply["assignments"]


class Lead(Person):
    """Each kind of work yields before each job, so that the job can be timed to meet a fault."""

    def start_round(self, tickets: int) -> None:
        for batch in range(-(tickets // ROWS + 1), 0):
            self._import_tickets(LABELED, batch)
        self.call(f"projects/{LABELED}/rounds/", {"size": tickets, "seed": 1})

    def keep_importing(self) -> Iterator[None]:
        for batch in count():
            yield
            self._import_tickets(LABELED, batch)

    def keep_judging(self) -> Iterator[None]:
        plan = self.call(f"projects/{JUDGED}/plans/", {"criteria": [{"metric": "accuracy", "at_least": 0.2}]})
        answers = "id,label\n"
        for batch in count():
            yield
            self._import_tickets(JUDGED, batch)
            yield
            labels = "".join(f"{batch}.{row},{self.random.choice(LABELS)}\n" for row in range(ROWS))
            look = partial(self.look_at, JUDGED, batch, "&standing=settled")
            self.job(JUDGED, "imports/labels/", {"final": "human"}, {"file": f"id,label\n{labels}"}, look)
            yield
            self.job(JUDGED, "gold-sets/", {"name": f"v{batch}", "dev_share": 0}, {}, self.look_at_gold_sets)
            yield
            answers += labels
            run = {"gold_set": f"v{batch}", "plan": plan["number"], "split": "test"}
            self.job(JUDGED, "runs/", run, {"predictions": answers})

    def look_at(self, project: str, batch: int, narrowed: str = "") -> None:
        """Once one end of a file can be seen, so must the other."""
        first, last, first_again = (
            bool(self.call(f"projects/{project}/tickets/?id={batch}.{row}{narrowed}")["results"])
            for row in (0, ROWS - 1, 0)
        )
        if not first <= last <= first_again:
            self.ledger.findings.append(f"Half of import {batch} was seen in “{project}”.")

    def look_at_gold_sets(self) -> None:
        for gold in self.call(f"projects/{JUDGED}/gold-sets/")["results"]:
            if not gold["digest"] or gold["test"] != ROWS * gold["version"]:
                self.ledger.findings.append(f"Gold set {gold['name']} was seen half made.")

    def _import_tickets(self, project: str, batch: int) -> None:
        rows = "".join(f"{batch}.{row},{CUSTOMER} {self.random.randbytes(12).hex()}\n" for row in range(ROWS))
        self.job(project, "imports/tickets/", {}, {"file": f"id,text\n{rows}"}, partial(self.look_at, project, batch))

    def job(
        self, project: str, path: str, body: Any, files: dict[str, str], look: Callable[[], None] = lambda: None
    ) -> Any:
        """The job once it has ended, looking meanwhile. Asks again if faults use up its tries."""
        while True:
            job = self.call(f"projects/{project}/{path}", body, files)
            self.ledger.jobs.append(job["id"])
            began = time.monotonic()
            while job["state"] not in ("done", "failed"):
                look()
                self.ledger.pause()
                time.sleep(min(1, (time.monotonic() - began) / 10))
                job = self.call(f"projects/{project}/jobs/{job['id']}/")
            look()
            if job["state"] == "done" or "was tried" not in job["error"]["message"]:
                return job


def _form(fields: dict[str, Any], files: dict[str, str]) -> tuple[str, str]:
    parts = [f'name="{name}"\r\n\r\n{value}' for name, value in fields.items()]
    parts += [f'name="{name}"; filename="{name}.csv"\r\n\r\n{text}' for name, text in files.items()]
    body = "".join(f"--part\r\nContent-Disposition: form-data; {part}\r\n" for part in parts)
    return "multipart/form-data; boundary=part", f"{body}--part--\r\n"

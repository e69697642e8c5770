"""Simulated agents on the API, which is what the labeling page calls too."""

import json
import math
import random
import time
from collections.abc import Callable, Mapping
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from benchmarks.inputs import LABELS, id_in
from benchmarks.speed.installation import NotDone, Site
from benchmarks.speed.interfaces.api import Api

JUDGES = ("judge-1", "judge-2")  # They take no part in the first round, and so are fresh for a challenge.


def answer(label: str) -> dict[str, Any]:
    return {"answers": {"queue": [label]}}


class Agent:
    def __init__(self, lead: Api, name: str) -> None:
        self.site, self.project = lead.site, lead.project
        lead.call(f"members/{name}/", {"role": "agent"}, "PUT")
        self.token, self.api = self.site.token(name), Api.of(self.site, self.project, name)
        self.judged: list[str] = []

    def label(
        self, most: int, seconds: float = math.inf, choose: Callable[[str], str] = lambda _: random.choice(LABELS)
    ) -> list[float]:
        """Labels with no pause for thought, and returns the time of each round trip."""
        connection = HTTPConnection(urlsplit(self.site.url).netloc)
        desk = self._post(connection, f"projects/{self.project}/assignments/", {})
        trips: list[float] = []
        deadline = time.monotonic() + seconds
        while desk["assignments"] and len(trips) < most and time.monotonic() < deadline:
            start, assignment = time.perf_counter(), desk["assignments"][0]
            self.judged.append(text := assignment["ticket"]["text"])
            desk = self._post(connection, f"assignments/{assignment['id']}/judgment/", answer(choose(text)))
            trips.append(time.perf_counter() - start)
        connection.close()
        return trips

    def _post(self, connection: HTTPConnection, path: str, body: dict[str, Any]) -> Any:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        connection.request("POST", f"/api/v1/{path}", json.dumps(body).encode(), headers)
        reply = connection.getresponse()
        data = reply.read()
        if reply.status != 200:
            raise NotDone(f"{path}: {reply.status} {data[:200]!r}")
        return json.loads(data)


def judges(site: Site, project: str) -> list[Agent]:
    return [Agent(Api.of(site, project), name) for name in JUDGES]


def settle(site: Site, project: str, labels: Mapping[str, str]) -> None:
    """The judges agree on all waiting tickets, giving each its label in `labels`."""
    with site.serving():
        for judge in judges(site, project):
            judge.label(len(labels), choose=lambda text: labels[id_in(text)])

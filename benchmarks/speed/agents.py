"""Simulated agents on the API, which is what the labeling page calls too."""

import json
import random
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from benchmarks.inputs import LABELS
from benchmarks.speed.installation import Figure, Site

AGENTS = 32
_SECONDS = 8


class Agent:
    def __init__(self, url: str, project: str, token: str) -> None:
        self.url, self.project, self.token = url, project, token
        self.judged: list[str] = []

    def label(self, most: int) -> list[float]:
        """Labels with no pause for thought, and returns the time of each round trip."""
        connection = HTTPConnection(urlsplit(self.url).netloc)
        desk = self._post(connection, f"projects/{self.project}/assignments/", {})
        trips: list[float] = []
        deadline = time.monotonic() + _SECONDS
        while desk["assignments"] and len(trips) < most and time.monotonic() < deadline:
            start, answer = time.perf_counter(), {"answers": {"queue": [random.choice(LABELS)]}}
            self.judged.append(desk["assignments"][0]["ticket"]["text"])
            desk = self._post(connection, f"assignments/{desk['assignments'][0]['id']}/judgment/", answer)
            trips.append(time.perf_counter() - start)
        connection.close()
        return trips

    def _post(self, connection: HTTPConnection, path: str, body: dict[str, Any]) -> Any:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        connection.request("POST", f"/api/v1/{path}", json.dumps(body).encode(), headers)
        reply = connection.getresponse()
        data = reply.read()
        if reply.status != 200:
            raise RuntimeError(f"{path}: {reply.status} {data[:200]!r}")
        return json.loads(data)


def time_labeling(site: Site, url: str, project: str, tickets: int) -> Iterator[tuple[str, Figure]]:
    """`tickets` wait for two judgments each. Any refusal, or a ticket with a third, ends the benchmark."""
    agents = []
    for number in range(AGENTS):
        site.run("member", "add", project, f"agent-{number}", "--role", "agent")
        agents.append(Agent(url, project, site.run("token", "create", f"agent-{number}")["token"]))
    trips: list[float] = []
    spent = site.write(
        lambda: trips.extend(trip for agent in agents[:2] for trip in agent.label(min(500, tickets // 5)))
    )
    yield "Submit and get the next ticket", Figure(median(trips), spent.megabytes, round(spent.queries / len(trips)))

    with ThreadPoolExecutor(AGENTS) as pool:
        trips.clear()
        spent = site.write(lambda: [*map(trips.extend, pool.map(lambda agent: agent.label(tickets // 25), agents))])
    judges = Counter(text for agent in agents for text in agent.judged)
    if max(judges.values()) > 2 or any(len(set(agent.judged)) < len(agent.judged) for agent in agents):
        raise RuntimeError("A ticket was judged too often.")
    rate = len(trips) / spent.seconds
    yield f"One label, with {AGENTS} agents", Figure(1 / rate, spent.megabytes, remark=f"{rate:,.0f} a second")

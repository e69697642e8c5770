"""The benchmark's HTTP clients: an agent on the API, and a lead on the pages."""

import json
import random
import time
from http.client import HTTPConnection
from http.cookiejar import CookieJar
from statistics import median
from typing import Any
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from benchmarks.inputs import LABELS


class Agent:
    def __init__(self, url: str, project: str, token: str) -> None:
        self.url, self.project, self.token = url, project, token

    def label(self, seconds: float, most: int) -> list[float]:
        """Labels with no pause for thought, and returns the time of each round trip."""
        connection = HTTPConnection(urlsplit(self.url).netloc)
        desk = self._post(connection, f"projects/{self.project}/assignments/", {})
        trips: list[float] = []
        deadline = time.monotonic() + seconds
        while desk["assignments"] and len(trips) < most and time.monotonic() < deadline:
            start, answer = time.perf_counter(), {"answers": {"queue": [random.choice(LABELS)]}}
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


class Lead:
    def __init__(self, url: str, link: str) -> None:
        self.url, self.cookies = url, CookieJar()
        self.browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))
        path, password = urlsplit(link).path, "only for this benchmark"
        self.open(path)
        self.open(path, {"password": password, "again": password})

    def open(self, path: str, form: dict[str, str] | None = None) -> None:
        token = next((cookie.value for cookie in self.cookies if cookie.name.endswith("csrf")), "")
        data = None if form is None else urlencode(form | {"csrfmiddlewaretoken": token}).encode()
        with self.browser.open(self.url + path, data) as reply:
            reply.read()

    def time(self, path: str, repeats: int = 5) -> float:
        """The median, after one visit to warm up."""
        times = []
        for _ in range(repeats + 1):
            start = time.perf_counter()
            self.open(path)
            times.append(time.perf_counter() - start)
        return median(times[1:])

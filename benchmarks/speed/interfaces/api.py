"""A lead's program."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests

from benchmarks.speed.installation import NotDone, Site
from benchmarks.speed.interfaces.base import Done, Interface
from benchmarks.speed.interfaces.http import holding, opened, session

_POLL_SECONDS = 0.025


class Form(dict[str, Any]):
    """A body that is sent as multipart even without a file."""


@dataclass(frozen=True)
class Api(Interface):
    http: requests.Session

    title = "API"

    @classmethod
    def of(cls, site: Site, project: str, username: str = "lead") -> "Api":
        client = session()
        client.headers["Authorization"] = f"Bearer {site.token(username)}"
        return cls(site, project, client)

    def call(self, path: str, body: Any = None, method: str = "", **files: Path) -> requests.Response:
        """A path is in the project unless it starts with a slash. With a body, the method is POST by default."""
        address = f"{self.site.url}/api/v1" + (path if path.startswith("/") else f"/projects/{self.project}/{path}")
        if isinstance(body, Form) and not files:
            return self.http.post(address, files={name: (None, str(value)) for name, value in body.items()})
        if not files:
            return self.http.request(method or ("GET" if body is None else "POST"), address, json=body)
        with opened(files) as streams:
            return self.http.post(address, data=body, files=streams)

    def newest(self, things: str) -> dict[str, Any]:
        return next(iter(self.call(f"{things}/?limit=1").json()["results"]), {})

    def ended(self, job: int) -> dict[str, Any]:
        while (found := self.call(f"jobs/{job}/").json())["state"] != "done" and not found["error"]:
            time.sleep(_POLL_SECONDS)
        return found

    def result_of(self, job: int) -> dict[str, Any]:
        if (found := self.ended(job))["error"]:
            raise NotDone(found["error"])
        return found["result"] | {"job": job}

    def finish(self, path: str, body: Any, **files: Path) -> dict[str, Any]:
        return self.result_of(self.call(path, body, **files).json()["id"])

    def read(self, path: str, body: Any = None) -> Done:
        figure, reply = self.site.read(lambda: self.call(path, body))
        return Done(figure, reply.json())

    def read_file(self, path: str, says: str) -> Done:
        return Done(self.site.read(lambda: holding(self.call(path), says))[0])

    def write(self, path: str, body: Any = None, method: str = "POST") -> Done:
        figure, reply = self.site.write(lambda: self.call(path, body, method))
        return Done(figure, reply.json() if reply.content else None)

    def job(self, path: str, body: Any, **files: Path) -> Done:
        return Done(*self.site.job(lambda: self.finish(path, body, **files)))

    def download(self, path: str, body: Any, says: str) -> Done:
        """A job, and then the file that it made."""

        def work() -> dict[str, Any]:
            result = self.finish(path, body)
            holding(self.call(f"jobs/{result['job']}/file/"), says)
            return result

        return Done(*self.site.job(work))

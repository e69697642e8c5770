"""The steps of the main job, once for each way in. Each returns its figure."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urljoin, urlsplit

import lxml.html
import requests

from benchmarks.speed.installation import Figure, Site

_POLL_SECONDS = 0.025
_OTHER_WORK = ("words", "first", "after", "part", "tab", "slice")  # parameters that change what a page has to do


def _session() -> requests.Session:
    def check(reply: requests.Response, **_: object) -> None:
        if reply.status_code >= 400:
            raise RuntimeError(f"{reply.url}: {reply.status_code} {reply.text[:500]}")

    session = requests.Session()
    session.trust_env = False
    session.hooks["response"].append(check)
    return session


def _opened(stack: ExitStack, files: dict[str, Path]) -> dict[str, Any]:
    return {name: stack.enter_context(path.open("rb")) for name, path in files.items()}


class Commands:
    title = "Command"

    def __init__(self, site: Site, project: str) -> None:
        self.site, self.project = site, project

    def _timed(self, command: str, *words: object) -> Figure:
        return self.site.timed(*command.split(), self.project, *words)[0]

    def import_tickets(self, file: Path, slices: list[str]) -> Figure:
        return self._timed("import tickets", file, *(f"--slice={name}" for name in slices))

    def import_labels(self, file: Path, final: str) -> Figure:
        return self._timed("import labels", file, *(["--final", final] if final else []))

    def agreement(self) -> Figure:
        return self._timed("agreement")

    def start_round(self) -> Figure:
        return self._timed("round start")

    def freeze(self) -> Figure:
        return self._timed("freeze", "v1", "--dev-share", 0, "--keep-duplicates")

    def export(self) -> Figure:
        return self._timed("export", "v1", "export")

    def evaluate(self, plan: Path, predictions: Path, **attached: Path) -> Figure:
        options = (f"--{name}={path}" for name, path in attached.items())
        return self._timed("evaluate", "v1", "--plan", plan, "--predictions", predictions, *options)

    def export_judgments(self) -> Figure:
        return self._timed("export-table", "judgments", "judgments.csv")

    def erase(self, key: str) -> Figure:
        return self._timed("erase", key, "--yes")


class Api:
    title = "API"

    def __init__(self, site: Site, url: str, token: str, project: str) -> None:
        self.site, self.url, self.project, self.http = site, url, project, _session()
        self.http.headers["Authorization"] = f"Bearer {token}"

    def call(self, path: str, body: Any = None, **files: Path) -> requests.Response:
        address = f"{self.url}/api/v1/projects/{self.project}/{path}"
        if not files:
            return self.http.get(address) if body is None else self.http.post(address, json=body)
        with ExitStack() as stack:
            return self.http.post(address, data=body, files=_opened(stack, files))

    def wait(self, job: int) -> int:
        while (found := self.call(f"jobs/{job}/").json())["state"] != "done":
            if found["error"]:
                raise RuntimeError(found["error"])
            time.sleep(_POLL_SECONDS)
        return job

    def _finish(self, path: str, body: Any, **files: Path) -> int:
        return self.wait(self.call(path, body, **files).json()["id"])

    def _job(self, path: str, body: Any, **files: Path) -> Figure:
        return self.site.job(lambda: self._finish(path, body, **files))

    def _download(self, path: str, body: Any) -> Figure:
        return self.site.job(lambda: self.call(f"jobs/{self._finish(path, body)}/file/"))

    def lock(self, plan: Path) -> int:
        return self.call("plans/", json.loads(plan.read_text())).json()["number"]

    def import_tickets(self, file: Path, slices: list[str]) -> Figure:
        return self._job("imports/tickets/", {"slice": slices}, file=file)

    def import_labels(self, file: Path, final: str) -> Figure:
        return self._job("imports/labels/", {"final": final} if final else {}, file=file)

    def agreement(self) -> Figure:
        return self.site.read(lambda: self.call("agreement/"))

    def start_round(self) -> Figure:
        return self.site.write(lambda: self.call("rounds/", {}))

    def freeze(self) -> Figure:
        return self._job("gold-sets/", {"name": "v1", "dev_share": 0, "keep_duplicates": True})

    def export(self) -> Figure:
        return self._download("exports/", {"gold_set": "v1", "contents": "full"})

    def evaluate(self, plan: Path, predictions: Path, **attached: Path) -> Figure:
        choice = {"gold_set": "v1", "plan": self.lock(plan), "split": "test"}

        def scorecard() -> None:
            job = self._finish("runs/", choice, predictions=predictions, **attached)
            self.call(f"runs/{self.call(f'jobs/{job}/').json()['result']['run']}/scorecard/")

        return self.site.job(scorecard)

    def export_judgments(self) -> Figure:
        return self._download("exports/tables/", {"table": "judgments", "format": "csv"})

    def erase(self, key: str) -> Figure:
        asked = {"values": [key]}
        return self.site.job(
            lambda: self._finish("erasures/", asked | {"seal": self.call("erasures/preview/", asked).json()["seal"]})
        )

    def reads(self) -> Iterator[tuple[str, Figure]]:
        """Every GET that the schema lists in a project, of the first thing where it takes a number."""
        paths = self.http.get(f"{self.url}/api/v1/schema/", headers={"Accept": "application/json"}).json()["paths"]
        for template in (path for path, methods in paths.items() if "get" in methods and "/projects/{" in path):
            path = template.partition("}/")[2].replace("{name}", "v1").replace("{number}", "1")
            try:
                yield path, self.site.read(lambda path=path: self.call(path))
            except RuntimeError:
                continue  # There is no such thing in this project.


class Pages:
    """A lead who fills in the forms. A job is watched through the API, and its page is then opened."""

    title = "Page"

    def __init__(self, api: Api, browser: requests.Session) -> None:
        self.api, self.site, self.project, self.http = api, api.site, api.project, browser
        self.home = f"{api.url}/projects/{api.project}/"

    @staticmethod
    def signed_in(link: str, url: str) -> requests.Session:
        browser, password = _session(), "only for this benchmark"
        _submit(browser, browser.get(url + urlsplit(link).path), {"password": password, "again": password})
        return browser

    def _open(self, path: str) -> requests.Response:
        return self.http.get(urljoin(self.home, path))

    def _send(self, path: str, fields: dict[str, Any], **files: Path) -> requests.Response:
        return _submit(self.http, self._open(path), fields, **files)

    def _after_job(self, page: requests.Response) -> requests.Response:
        self.api.wait(self.api.call("jobs/?limit=1").json()["results"][0]["id"])
        return self.http.get(page.url)

    def _import(self, path: str, file: Path, fields: dict[str, Any]) -> Figure:
        def through_preview() -> None:
            self._after_job(_submit(self.http, self._send(path, {}, file=file), fields | {"import": "all"}))

        return self.site.job(through_preview)

    def _job(self, path: str, fields: dict[str, Any], **files: Path) -> Figure:
        return self.site.job(lambda: self._after_job(self._send(path, fields, **files)))

    def _download(self, path: str, fields: dict[str, Any]) -> Figure:
        def file() -> None:
            page = lxml.html.fromstring(self._after_job(self._send(path, fields)).text)
            self._open(page.xpath("//main//a[contains(@href, '/downloads/')]/@href")[0])

        return self.site.job(file)

    def import_tickets(self, file: Path, slices: list[str]) -> Figure:
        return self._import("tickets/import/", file, {"slices": slices})

    def import_labels(self, file: Path, final: str) -> Figure:
        return self._import("tickets/import-labels/", file, {"final": final})

    def agreement(self) -> Figure:
        return self.site.read(lambda: self._open("agreement/"))

    def start_round(self) -> Figure:
        return self.site.write(lambda: self._send("rounds/new/", {"size": ""}))

    def preview_freeze(self) -> Figure:
        form = self._open("gold-sets/freeze/")
        return self.site.read(lambda: _submit(self.http, form, {}, to="preview/"))

    def freeze(self) -> Figure:
        return self._job("gold-sets/freeze/", {"name": "v1", "dev_percent": 0, "keep_duplicates": "on", "freeze": "1"})

    def export(self) -> Figure:
        return self._download("gold-sets/1/", {"contents": "full"})

    def evaluate(self, plan: Path, predictions: Path, **attached: Path) -> Figure:
        fields = {"plan": self.api.lock(plan), "split": "test"}
        return self._job("scorecards/new/", fields, file=predictions, **attached)

    def export_judgments(self) -> Figure:
        return self._download("tickets/tables/", {"format": "csv"})

    def erase(self, key: str) -> Figure:
        def confirmed() -> None:
            preview = self._send("tickets/erasures/", {"values": key})
            seal = lxml.html.fromstring(preview.text).xpath("//*[@name='seal']/@value")[0]
            self._after_job(_submit(self.http, preview, {"seal": seal}))

        return self.site.job(confirmed)

    def reads(self, *also: str) -> Iterator[tuple[str, Figure]]:
        """Every page that links lead to from the project's home, once for each shape of address."""
        waiting, seen = [self.home, *(self.home + path for path in also)], set()
        for address in waiting:
            path, _, query = address.removeprefix(self.home).partition("?")
            steps = ("N" if step.isdigit() else step for step in path.split("/"))
            shape = "/".join(steps) + "".join(f"?{name}" for name in _OTHER_WORK if name in parse_qs(query))
            if not address.startswith(self.home) or shape in seen:
                continue
            seen.add(shape)
            yield shape or "home", self.site.read(lambda address=address: self.http.get(address))
            if "html" in (reply := self.http.get(address)).headers["Content-Type"]:
                links = lxml.html.fromstring(reply.text).xpath("//a/@href | //*/@hx-get")
                waiting += [urljoin(address, link).partition("#")[0] for link in links]


def _submit(
    browser: requests.Session, page: requests.Response, fields: dict[str, Any], to: str = "", **files: Path
) -> requests.Response:
    """The page's first form that posts, with its own values where none is given."""
    form = lxml.html.fromstring(page.text).xpath("//main//form[@method='post']")[0]
    own = [(name, value) for name, value in form.form_values() if name not in fields]
    with ExitStack() as stack:
        address = urljoin(page.url, to or form.get("action", ""))
        return browser.post(address, data=[*own, *fields.items()], files=_opened(stack, files) or None)

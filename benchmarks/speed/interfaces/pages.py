"""A lead who fills in the forms."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

import lxml.html
import requests
from requests import Response

from benchmarks.speed.installation import NotDone
from benchmarks.speed.interfaces.api import Api
from benchmarks.speed.interfaces.base import Done, Interface
from benchmarks.speed.interfaces.http import holding, opened

Fields = dict[str, Any]

_COMPLAINTS = "//*[@role='alert'][contains(@class, 'error')][not(@hidden)] | //*[contains(@class, 'errorlist')]"


def find(page: Response, xpath: str) -> list[Any]:
    return lxml.html.fromstring(page.text).xpath(xpath) if "html" in page.headers["Content-Type"] else []


def _without_empty_lists(fields: Fields) -> Fields:
    """An editor's row has only the lists of its own kind, and sends no others."""
    return {name: value for name, value in fields.items() if value != []}


@dataclass(frozen=True)
class Pages(Interface):
    http: requests.Session

    title = "Page"

    @cached_property
    def api(self) -> Api:
        return Api.of(self.site, self.project)

    @property
    def home(self) -> str:
        return f"{self.site.url}/projects/{self.project}/"

    def open(self, path: str) -> Response:
        address = urljoin(self.home, path)
        page = self.http.get(address)
        if page.history and urlsplit(page.url).path == "/sign-in/":
            raise NotDone(f"{address} asks for a sign-in.")
        return page

    def submit(
        self, page: Response | str, fields: Fields, *, press: str = "", to: str = "", says: str = "", **files: Path
    ) -> Response:
        """Sends the first form that posts, or the one with the button `press`, with its own values where none is given.

        A refused form comes back with status 200. So the reply must have no complaint, and either be a redirect or
        hold the words `says`.
        """
        page = self.open(page) if isinstance(page, str) else page
        button = f"//button[starts-with(normalize-space(), '{press}')]"
        forms = find(page, f"//form[@method='post'][.{button}]" if press else "//main//form[@method='post']")
        if not forms:
            raise NotDone(f"{page.url} has no form to send with “{press}”.")
        own = forms[0].form_values()
        if press and (pressed := forms[0].xpath(f".{button}")[0]).get("name"):
            own.append((pressed.get("name"), pressed.get("value", "")))
        data = [*((name, value) for name, value in own if name not in fields), *fields.items()]
        with opened(files) as streams:
            reply = self.http.post(urljoin(page.url, to or forms[0].get("action", "")), data=data, files=streams)
        if complaints := find(reply, _COMPLAINTS):
            raise NotDone(f"{reply.url}: {' '.join(complaints[0].text_content().split())}")
        if not (says or reply.history):
            raise NotDone(f"{reply.url} showed the form again.")
        return holding(reply, says)

    def read(self, path: str, says: str) -> Done:
        return Done(self.site.read(lambda: holding(self.open(path), says))[0])

    def preview(self, path: str, fields: Fields, *, says: str, **choice: str) -> Done:
        """A form that changes nothing."""
        form = self.open(path)
        return Done(self.site.read(lambda: self.submit(form, fields, says=says, **choice))[0])

    def write(self, path: str, fields: Fields, *, says: str, **choice: Any) -> Done:
        """From opening the form until the next page is there."""
        return Done(self.site.write(lambda: self.submit(path, fields, says=says, **choice))[0])

    def job(self, path: str, fields: Fields, **choice: Any) -> Done:
        return self.job_after(lambda: self.submit(path, fields, **choice))

    def job_after(self, ask: Callable[[], Response], then: Callable[[Response], object] = bool) -> Done:
        """`ask` must start a job. `then` is given the page that shows its result."""
        before = self.api.newest("jobs").get("id")
        figure, _ = self.site.job(lambda: then(self._watched(ask())))
        if (job := self.api.newest("jobs").get("id")) == before:
            raise NotDone("The form started no job.")
        return Done(figure, self.api.result_of(job))

    def _watched(self, page: Response) -> Response:
        """Asks after the job as often as its page tells htmx to."""
        shown = page
        while polling := find(shown, "//*[starts-with(@hx-trigger, 'every')]"):
            time.sleep(int(polling[0].get("hx-trigger").removeprefix("every").removesuffix("ms")) / 1000)
            shown = self.http.get(urljoin(page.url, polling[0].get("hx-get")), headers={"HX-Request": "true"})
            if "HX-Refresh" in shown.headers:
                return self.open(page.url)
        return page

    def download(self, path: str, fields: Fields, says: str) -> Done:
        """A job, and then the file that it made."""

        def fetch(page: Response) -> None:
            holding(self.open(find(page, "//main//a[contains(@href, '/downloads/')]/@href")[0]), says)

        return self.job_after(lambda: self.submit(path, fields), fetch)

    def edit(self, path: str, file: Path, step: str, says: str = '"next"') -> Response:
        """Loads a file into the editor of a card or a plan, and takes the step as its script would."""
        editor = self.open(path)
        loaded = self.submit(editor, {"step": "upload"}, says='"document"', file=file)
        document = loaded.json(object_hook=_without_empty_lists)["document"]
        return self.submit(editor, {"step": step, "document": json.dumps(document)}, says=says)

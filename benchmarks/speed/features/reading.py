"""Every page that a link leads to, and every read in the API's schema."""

from collections.abc import Iterator
from functools import partial
from urllib.parse import parse_qs, urljoin

from benchmarks.speed.features import challenges
from benchmarks.speed.installation import Figure
from benchmarks.speed.interfaces.api import Api
from benchmarks.speed.interfaces.base import Interface, Row
from benchmarks.speed.interfaces.commands import Commands
from benchmarks.speed.interfaces.http import Missing
from benchmarks.speed.interfaces.pages import Pages, find

_OTHER_WORK = ("words", "first", "after", "part", "tab", "slice", "by")  # parameters that change what a page has to do
_PROJECT = "/projects/{slug}/"
_PLACEHOLDERS = {"name": "v1", "username": "lead", "since": 1}
_QUERIES = {"history/": "?gold_set=v1"}
_NUMBERS = {"challenges/{number}/": challenges.ROUND}
_JOB_KINDS = {"jobs/{job}/file/": "export", "jobs/{job}/problems/": "import_tickets"}
_TIMED_ELSEWHERE = {"silver/"}  # It needs a hidden column.


def read_all(way: Interface, *, complete: bool = False) -> Iterator[Row]:
    """With `complete`, the project has one of everything, so that no read of the API may find nothing."""
    if isinstance(way, Commands):
        return
    for path, figure in _pages(way) if isinstance(way, Pages) else _operations(way, complete):
        yield f"Open {path or 'home'}", way.title, figure


def _operations(api: Api, complete: bool) -> Iterator[tuple[str, Figure]]:
    """Of the first thing, where a path takes a number."""
    schema = api.http.get(f"{api.site.url}/api/v1/schema/", headers={"Accept": "application/json"}).json()
    jobs, token = api.call("jobs/?limit=1000").json()["results"], api.newest("/tokens")["id"]
    for full, methods in schema["paths"].items():
        template = full.removeprefix("/api/v1").removeprefix(_PROJECT)
        if "get" not in methods or template in _TIMED_ELSEWHERE:
            continue
        job = next((each for each in jobs if each["kind"] == _JOB_KINDS.get(template)), jobs[0])
        values = _PLACEHOLDERS | {"number": _NUMBERS.get(template, 1)}
        path = template.format(**values, job=job["id"], token=token) + _QUERIES.get(template, "")
        try:
            yield template.format(**values, job="N", token="N"), api.site.read(partial(api.call, path))[0]
        except Missing:
            if complete:
                raise


def _pages(pages: Pages) -> Iterator[tuple[str, Figure]]:
    """Once for each shape of address, from the project's home."""
    home, seen = pages.home, set()
    waiting = [home, f"{home}tickets/?words=nowhere"]
    for address in waiting:
        path, _, query = address.removeprefix(home).removeprefix(pages.site.url).partition("?")
        steps = ("N" if step.isdigit() else step for step in path.split("/"))
        shape = "/".join(steps) + "".join(f"?{name}" for name in _OTHER_WORK if name in parse_qs(query))
        if shape in seen or not (address.startswith(home) or shape in ("/", "/account/")):
            continue
        seen.add(shape)
        figure, page = pages.site.read(partial(pages.open, address))
        yield shape, figure
        waiting += [urljoin(address, link).partition("#")[0] for link in find(page, "//a/@href | //*/@hx-get")]

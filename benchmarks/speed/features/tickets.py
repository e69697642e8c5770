"""Importing tickets and labels, searching, choosing columns and erasing."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from requests import Response

from benchmarks.inputs import RARE_WORD
from benchmarks.speed.files import Inputs, column
from benchmarks.speed.interfaces.api import Api
from benchmarks.speed.interfaces.base import Done, Interface, Row
from benchmarks.speed.interfaces.commands import Commands
from benchmarks.speed.interfaces.pages import Pages, find


def import_tickets(way: Interface, file: Path, inputs: Inputs) -> Iterator[Row]:
    slices = list(inputs.slices)
    return way.step(
        "Import tickets",
        command=lambda shell: shell.run("import tickets", file, *(f"--slice={name}" for name in slices)),
        api=lambda api: api.job("imports/tickets/", {"slice": slices}, file=file),
        page=lambda pages: _through_preview(pages, "tickets/import/", file, {"slices": slices}),
        imported=inputs.tickets,
    )


def import_labels(way: Interface, file: Path, final: str = "") -> Iterator[Row]:
    return way.step(
        "Import final labels" if final else "Import judgments",
        command=lambda shell: shell.run("import labels", file, *(["--final", final] if final else [])),
        api=lambda api: api.job("imports/labels/", {"final": final} if final else {}, file=file),
        page=lambda pages: _through_preview(pages, "tickets/import-labels/", file, {"final": final}),
        imported=bool,
        rejected=0,
    )


def _through_preview(pages: Pages, path: str, file: Path, fields: dict[str, Any]) -> Done:
    return pages.job_after(lambda: pages.submit(pages.submit(path, {}, file=file), fields | {"import": "all"}))


def list_problems(way: Interface, inputs: Inputs) -> Iterator[Row]:
    """Of an import that was refused, since its rows have no id."""
    if isinstance(way, Commands):
        return
    (file := inputs.generated("nameless.csv")).write_text("id,text\n" + ",Nameless\n" * 1000)
    api = Api.of(way.site, way.project)
    job = api.ended(api.call("imports/tickets/", {}, file=file).json()["id"])["id"]
    yield from way.step(
        "Download an import's 1,000 problems",
        api=lambda api: api.read_file(f"jobs/{job}/problems/", says="\n1000,"),
        page=lambda pages: pages.read(f"tickets/imports/{job}/problems.csv", says="\n1000,"),
    )


def search(way: Interface) -> Iterator[Row]:
    path = f"tickets/?words={RARE_WORD}"
    return way.step(
        "Search",
        api=lambda api: api.read(path),
        page=lambda pages: pages.read(path, says=f"0 {RARE_WORD}"),
        results=bool,
    )


def choose_columns(way: Interface) -> Iterator[Row]:
    return way.step(
        "Choose columns",
        api=lambda api: api.write("columns/", {"shown": [], "sliced": []}, "PUT"),
        page=lambda pages: pages.write("tickets/columns/", {"sliced": []}, says="The columns are saved"),
        sliced=[],
    )


def erase(way: Interface, inputs: Inputs) -> Iterator[Row]:
    key = next(iter(column(inputs.final, "id")))

    def by_api(api: Api) -> dict[str, Any]:
        asked = {"values": [key]}
        return api.finish("erasures/", asked | {"seal": api.call("erasures/preview/", asked).json()["seal"]})

    def by_page(pages: Pages) -> Response:
        preview = pages.submit("tickets/erasures/", {"values": key}, says='name="seal"')
        return pages.submit(preview, {"seal": find(preview, "//*[@name='seal']/@value")[0]})

    return way.step(
        "Erase a ticket",
        command=lambda shell: shell.run("erase", key, "--yes"),
        api=lambda api: Done(*api.site.job(lambda: by_api(api))),
        page=lambda pages: pages.job_after(lambda: by_page(pages)),
        erasure=1,
    )

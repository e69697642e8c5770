"""Freezing, and what is exported."""

import json
import shutil
from collections.abc import Iterator

from benchmarks.speed.files import Inputs
from benchmarks.speed.interfaces.base import Interface, Row
from benchmarks.speed.interfaces.commands import Commands

_KEEPING = {"keep_duplicates": "on"}


def preview_freeze(way: Interface) -> Iterator[Row]:
    return way.step(
        "Preview a freeze",
        page=lambda pages: pages.preview("gold-sets/freeze/", _KEEPING, to="preview/", says="<table"),
    )


def freeze(way: Interface, name: str, test: object, work: str = "Freeze", dev_percent: int = 0) -> Iterator[Row]:
    """`test` is the size that its test split must have."""
    share, form = dev_percent / 100, {"name": name, "dev_percent": dev_percent, "freeze": "1"} | _KEEPING
    return way.step(
        work,
        command=lambda shell: shell.run("freeze", name, "--dev-share", share, "--keep-duplicates"),
        api=lambda api: api.job("gold-sets/", {"name": name, "dev_share": share, "keep_duplicates": True}),
        page=lambda pages: pages.job("gold-sets/freeze/", form),
        test=test,
    )


def export(way: Interface, *, inputs_only: bool = False) -> Iterator[Row]:
    contents, words = ("inputs", ["inputs", "--inputs-only"]) if inputs_only else ("full", ["export"])
    return way.step(
        "Export inputs only" if inputs_only else "Export",
        command=lambda shell: shell.run("export", "v1", *words),
        api=lambda api: api.download("exports/", {"gold_set": "v1", "contents": contents}, says="test.jsonl"),
        page=lambda pages: pages.download("gold-sets/1/", {"contents": contents}, says="test.jsonl"),
        test=bool,
    )


def export_table(way: Interface, table: str) -> Iterator[Row]:
    choice = {"table": table, "format": "csv"}
    return way.step(
        f"Export {table}",
        command=lambda shell: shell.run("export-table", table, f"{table}.csv"),
        api=lambda api: api.download("exports/tables/", choice, says="question"),
        page=lambda pages: pages.download("tickets/tables/", choice, says="question"),
        rows=bool,
    )


def use_export(shell: Commands, inputs: Inputs) -> Iterator[Row]:
    yield from shell.step("Verify an export", command=lambda shell: shell.plain("verify", "export"), verified=True)
    if inputs.predictions:
        words = "score", "export", "--plan", inputs.plan, "--predictions", inputs.predictions
        yield from shell.step("Score an export", command=lambda shell: shell.plain(*words), verdict=bool)


def import_gold_set(way: Interface) -> Iterator[Row]:
    """The command's export, into an empty project."""
    folder = way.site.folder / "export"
    if not (packed := folder.with_suffix(".zip")).exists():
        shutil.make_archive(str(folder), "zip", folder)
    return way.step(
        "Import a gold set",
        command=lambda shell: shell.run("import gold-set", folder),
        api=lambda api: api.job("imports/gold-set/", {}, file=packed),
        page=lambda pages: pages.job("gold-sets/import/", {}, file=packed),
        digest=json.loads((folder / "manifest.json").read_text())["digest"],
    )

"""A comparison of two candidates on the pool, from their predictions to the verdict."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed.agents import settle
from benchmarks.speed.features.gold_sets import freeze
from benchmarks.speed.files import Inputs, column
from benchmarks.speed.interfaces.base import Interface, Row, untimed

_FIRST, _MORE = 60, 30
_CHOICE = {"by": "comparison", "candidate": "new", "against": "old", "keep_duplicates": True}
_OPTIONS = "--by=comparison", "--candidate=new", "--against=old", "--keep-duplicates"
_FORM = "designs/new/?by=comparison"  # It opens with the two newest candidates.


def compare(way: Interface, inputs: Inputs) -> Iterator[Row]:
    untimed(_store(way, inputs.generated("old.csv")))
    yield from _store(way, inputs.generated("new.csv"))
    yield from way.step(
        "Preview a design",
        command=lambda shell: shell.run("design preview", *_OPTIONS),
        api=lambda api: api.read("designs/preview/", _CHOICE),
        page=lambda pages: pages.preview(_FORM, {}, says="Update the preview"),
        strata=bool,
    )
    yield from way.step(
        "Start a design",
        command=lambda shell: shell.run("design start", *_OPTIONS, "--size", _FIRST),
        api=lambda api: api.write("designs/", _CHOICE | {"size": _FIRST}),
        page=lambda pages: pages.write(_FORM, {"size": _FIRST, "overlap": 2, "start": ""}, says="new against old"),
    )
    yield from way.step(
        "Draw more under a design",
        command=lambda shell: shell.run("design more", 1, "--size", _MORE),
        api=lambda api: api.write("designs/1/rounds/", {"size": _MORE}),
        page=lambda pages: pages.write("designs/1/", {"size": _MORE}, says="has started with"),
    )
    drawn = _FIRST + _MORE
    settle(way.site, way.project, column(inputs.generated("pool-final.csv")))
    yield from way.step(
        "Show a design",
        command=lambda shell: shell.run("design show", 1),
        api=lambda api: api.read("designs/1/"),
        page=lambda pages: pages.read("designs/1/", says="Freeze a gold set"),
        strata=lambda strata: sum(each["settled"] for each in strata) == drawn,
    )
    yield from freeze(way, "compared", test=drawn, work="Freeze a design's tickets")
    yield from way.step(
        "Judge a comparison",
        api=lambda api: api.job("designs/1/judge/", {}),
        page=lambda pages: pages.job("designs/1/", {}, press="Judge the comparison"),
        run=bool,
    )


def _store(way: Interface, file: Path) -> Iterator[Row]:
    return way.step(
        "Store predictions for the pool",
        command=lambda shell: shell.run("design predictions", file),
        api=lambda api: api.job("pool-predictions/", {}, predictions=file),
        page=lambda pages: pages.job("designs/", {}, file=file),
        name=file.stem,
        covered=bool,
    )

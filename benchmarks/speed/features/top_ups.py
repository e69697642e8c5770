"""Topping up an INCONCLUSIVE run from the pool, and measuring silver labels on that sample."""

from collections.abc import Iterator

from benchmarks.speed.agents import settle
from benchmarks.speed.features.gold_sets import freeze
from benchmarks.speed.files import Inputs, column
from benchmarks.speed.interfaces.api import Api
from benchmarks.speed.interfaces.base import Interface, Row, untimed
from benchmarks.speed.interfaces.commands import Commands
from benchmarks.speed.interfaces.pages import Pages

_SIZE = 100


def top_up(way: Interface, inputs: Inputs) -> Iterator[Row]:
    """Of the newest run. No command starts one, so there a plain round gives the sample."""
    draw = {"size": _SIZE, "overlap": 2}
    if isinstance(way, Commands):
        way.run("round start", "--size", _SIZE)
    else:
        run = Api.of(way.site, way.project).newest("runs")["number"]
    yield from way.step(
        "Start a top-up",
        api=lambda api: api.write(f"runs/{run}/top-up/", draw),
        page=lambda pages: pages.write(f"scorecards/{run}/top-up/", draw, to="start/", says=f"with {_SIZE} tickets"),
        size=_SIZE,
    )
    settle(way.site, way.project, column(inputs.generated("pool-final.csv")))
    if isinstance(way, Pages):
        yield from _run_again(way, f"scorecards/{run}/again/", inputs)


def _run_again(pages: Pages, path: str, inputs: Inputs) -> Iterator[Row]:
    files = {"file": inputs.generated("new.csv"), "training": inputs.training}  # The candidate was given one before.
    untimed(freeze(pages, "topped-up", test=bool))
    yield from pages.step(
        "Download the unanswered tickets",
        page=lambda pages: pages.write(path, {}, press=f"Download the {_SIZE} tickets", says="id,subject,text"),
    )
    yield from pages.step(
        "Run again after a top-up, with a training file",
        page=lambda pages: pages.job(path, {}, press="Evaluate", **files),
        run=bool,
    )


def silver(way: Interface) -> Iterator[Row]:
    return way.step(
        "Measure silver labels",
        command=lambda shell: shell.run("silver", "--column", "routed"),
        api=lambda api: api.read("silver/?column=routed"),
        page=lambda pages: pages.read("rounds/silver/?labels=column.routed", says=f" of {_SIZE}"),
        held=lambda share: share["denominator"] == _SIZE,
    )

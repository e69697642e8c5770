"""Plans, runs and their scorecards."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks.speed.files import Inputs
from benchmarks.speed.interfaces.api import Api, Form
from benchmarks.speed.interfaces.base import Done, Interface, Row
from benchmarks.speed.interfaces.commands import Commands
from benchmarks.speed.interfaces.pages import Pages


def lock(api: Api, plan: Path) -> int:
    return api.call("plans/", json.loads(plan.read_text())).json()["number"]


def write_plan(way: Interface, plan: Path) -> Iterator[Row]:
    """A command locks its plan as it evaluates."""
    yield from way.step(
        "Preview a plan",
        page=lambda pages: Done(pages.site.read(lambda: pages.edit("plans/new/", plan, "preview", '"trial"'))[0]),
    )
    yield from way.step(
        "Lock a plan",
        api=lambda api: api.write("plans/", json.loads(plan.read_text())),
        page=lambda pages: Done(pages.site.write(lambda: pages.edit("plans/new/", plan, "lock"))[0]),
        number=2,
    )
    yield from way.step(
        "Work out the tickets that a plan needs",
        page=lambda pages: pages.preview("plans/2/planner/", {"seconds": 45}, says='value="45"'),
    )


def evaluate(
    way: Interface,
    plan: Path,
    predictions: Path,
    work: str = "Evaluate",
    attached: Mapping[str, Path] = {},
    **expected: object,
) -> Iterator[Row]:
    """On the test of the first gold set. `expected` is what the scorecard must have."""
    options = [f"--{name}={path}" for name, path in attached.items()]
    return way.step(
        work,
        command=lambda shell: shell.run("evaluate", "v1", "--plan", plan, "--predictions", predictions, *options),
        api=lambda api: run_by_api(api, "runs/", plan, predictions=predictions, **attached),
        page=lambda pages: run_by_page(pages, plan, {}, file=predictions, **attached),
        **{"verdict": bool} | expected,
    )


def run_by_api(api: Api, path: str, plan: Path, **files: Path) -> Done:
    choice = Form(gold_set="v1", plan=lock(api, plan), split="test")
    return Done(*api.site.job(lambda: api.call(f"runs/{api.finish(path, choice, **files)['run']}/scorecard/").json()))


def run_by_page(pages: Pages, plan: Path, fields: dict[str, str], **files: Path) -> Done:
    choice = {"gold_set": 1, "plan": lock(pages.api, plan), "split": "test"}
    figure, result = pages.job("scorecards/new/", choice | fields, **files)
    return Done(figure, pages.api.call(f"runs/{result['run']}/scorecard/").json())


def further_evidence(way: Interface, inputs: Inputs) -> Iterator[Row]:
    for name, file in {"against": inputs.incumbent, "training": inputs.training, "recent": inputs.recent}.items():
        if file and inputs.predictions:
            yield from evaluate(way, inputs.plan, inputs.predictions, f"Evaluate with --{name}", {name: file})


def gate(shell: Commands, inputs: Inputs) -> Iterator[Row]:
    site, plan = shell.site, lock(Api.of(shell.site, shell.project), inputs.plan)
    words = "gate", shell.project, "v1", "--url", site.url, "--plan", plan, "--predictions", inputs.predictions
    token = site.token("lead")
    return shell.step("Gate", command=lambda shell: shell.plain(*words, GOLDGATE_TOKEN=token), verdict=bool)


def history(way: Interface) -> Iterator[Row]:
    return way.step("History", command=lambda shell: shell.run("history", "v1"), runs=bool)


def export_slices(way: Interface) -> Iterator[Row]:
    file, last = way.site.folder / "slices.csv", "region=r49"
    return way.step(
        "Export slices",
        command=lambda shell: shell.run("export-slices", 1, file).having(file=lambda _: last in file.read_text()),
        api=lambda api: api.read_file("runs/1/slices/?format=csv", says=last),
        page=lambda pages: pages.read("scorecards/1/slices.csv", says=last),
    )

"""Registering the mock classifier, and running it with one call for each ticket."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed.classifier import Classifier
from benchmarks.speed.features.runs import lock, run_by_api, run_by_page
from benchmarks.speed.files import Inputs
from benchmarks.speed.installation import NotDone
from benchmarks.speed.interfaces.api import Api, Form
from benchmarks.speed.interfaces.base import Interface, Row, untimed
from benchmarks.speed.interfaces.commands import Commands


def call(way: Interface, inputs: Inputs, classifier: Classifier) -> Iterator[Row]:
    plan = inputs.plan_with("unthresholded.json", threshold=None)
    for number, kind in enumerate(("json", "chat"), 1):
        untimed(register(way, classifier, kind))
        yield from _run(way, kind, number, plan)
    yield from _cancel(way, plan, classifier)


def register(way: Interface, classifier: Classifier, kind: str = "json") -> Iterator[Row]:
    url = f"{classifier.host}/{kind}"
    fields = {"version": "1", "kind": kind, "url": url, "model": "mock"}
    return way.step(
        "Register an endpoint",
        command=lambda shell: shell.run("endpoint add", kind, *(f"--{k}={v}" for k, v in fields.items())),
        api=lambda api: api.write("endpoints/", fields | {"name": kind}),
        page=lambda pages: pages.write("endpoints/new/", fields | {"name": kind}, says=url),
        name=kind,
    )


def _run(way: Interface, kind: str, number: int, plan: Path) -> Iterator[Row]:
    """A call that failed would count as an abstention."""
    return way.step(
        f"Evaluate a mock {kind} endpoint on 70% of the tickets",
        command=lambda shell: shell.run("evaluate", "v1", "--plan", plan, "--endpoint", kind),
        api=lambda api: run_by_api(api, f"endpoints/{number}/runs/", plan),
        page=lambda pages: run_by_page(pages, plan, {"candidate": f"endpoint-{number}"}),
        slices=lambda slices: slices[0]["answered"] == slices[0]["total"],
    )


def _cancel(way: Interface, plan: Path, classifier: Classifier) -> Iterator[Row]:
    if isinstance(way, Commands):
        return
    api = Api.of(way.site, way.project)
    classifier.answering.clear()
    job = api.call("endpoints/1/runs/", Form(gold_set="v1", plan=lock(api, plan), split="dev")).json()["id"]
    rows = list(
        way.step(
            "Cancel a job",
            api=lambda api: api.write(f"jobs/{job}/cancel/"),
            page=lambda pages: pages.write(f"jobs/{job}/", {}, press="Cancel", says=""),
        )
    )
    classifier.answering.set()
    if not api.ended(job)["error"]:
        raise NotDone("A cancelled job ran to its end.")
    yield from rows

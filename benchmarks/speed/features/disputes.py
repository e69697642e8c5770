"""Adjudication, whose page calls the API, and audits."""

import time
from collections.abc import Iterator

from benchmarks.inputs import LABELS, id_in
from benchmarks.speed.agents import answer, judges
from benchmarks.speed.files import Inputs, column
from benchmarks.speed.installation import NotDone
from benchmarks.speed.interfaces.api import Api
from benchmarks.speed.interfaces.base import Interface, Row

_DECISIONS = 50


def adjudicate(api: Api, inputs: Inputs) -> Iterator[Row]:
    truth = column(inputs.final)

    def decide() -> list[float]:
        trips, docket = [], api.call("disputes/", {}).json()
        for _ in range(min(_DECISIONS, docket["waiting"] // 2)):
            start, case, waiting = time.perf_counter(), docket["cases"][0], docket["waiting"]
            ruling = {"version": case["version"], "cause": "slip", "note": "Simulated."}
            api.call(f"disputes/{case['id']}/decision/", ruling | answer(truth[id_in(case["ticket"]["text"])]))
            docket = api.call("disputes/", {}).json()
            trips.append(time.perf_counter() - start)
            if docket["waiting"] != waiting - 1:
                raise NotDone("A decision settled no dispute.")
        return trips

    yield "Decide a dispute and get the next", api.title, api.site.round_trips(decide)


def ask_for_another(api: Api) -> Iterator[Row]:
    """The judges disagree on one ticket, since a dispute between imported raters can only be decided."""
    api.call("rounds/", {"size": 1})
    for judge, label in zip(judges(api.site, api.project), LABELS, strict=False):
        judge.label(1, choose=lambda _, label=label: label)
    (case,) = api.call("disputes/", {}).json()["cases"]
    path = f"disputes/{case['id']}/another-judgment/"
    yield from api.step("Ask for another judgment", api=lambda api: api.write(path, {"version": case["version"]}))


def audit(way: Interface) -> Iterator[Row]:
    return way.step(
        "Draw an audit", page=lambda pages: pages.write("disputes/", {"size": 20}, says="Drew 20 agreed tickets")
    )

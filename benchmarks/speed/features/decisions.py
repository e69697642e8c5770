"""Stating provenance, signing a decision and downloading its record."""

from collections.abc import Iterator
from typing import Any

from benchmarks.speed.files import Inputs
from benchmarks.speed.interfaces.api import Api
from benchmarks.speed.interfaces.base import Done, Interface, Row

_FACTS = {"model_hash": "sha256:" + "5e" * 32, "training_time": "2025-03-31"}
_REASON = "Signed by the benchmark"


def decide(way: Interface, inputs: Inputs) -> Iterator[Row]:
    file = inputs.document("provenance.json", _FACTS)
    yield from way.step(
        "State provenance",
        command=lambda shell: shell.run("provenance", 1, file),
        api=lambda api: api.write("runs/1/provenance/", _FACTS, "PUT"),
        page=lambda pages: pages.write("scorecards/1/provenance/", _FACTS, says="The provenance is saved"),
        provenance=lambda entries: _FACTS.keys() <= {each["name"] for each in entries if each["value"]},
    )
    choice = {"decision": "ship", "reason": _REASON}

    def sign(api: Api) -> dict[str, Any]:
        return api.call("runs/1/decision/", choice | {"seal": api.call("runs/1/decision/").json()["seal"]}).json()

    yield from way.step(
        "Sign a decision",
        api=lambda api: Done(*api.site.write(lambda: sign(api))),
        page=lambda pages: pages.write("scorecards/1/sign/", choice, says=_REASON),
        number=1,
    )
    yield from way.step(
        "Download a decision record",
        api=lambda api: api.read_file("decisions/1/markdown/", says=_REASON),
        page=lambda pages: pages.read("decisions/1/html/", says=_REASON),
    )

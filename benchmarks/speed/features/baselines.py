"""Runs under a plan that lists baselines."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks.inputs import RARE_WORD
from benchmarks.speed.features.runs import evaluate, write_plan
from benchmarks.speed.files import Inputs, column
from benchmarks.speed.interfaces.base import Interface, Row

_SIMPLE = [
    {
        "kind": "rules",
        "name": "Listed rules",
        "rules": [{"label": "billing", "keywords": [RARE_WORD]}],
        "default": "howto",
    },
    {"kind": "column", "name": "Listed column", "column": "region", "mapping": {"r0": "billing"}},
]
_TRAINED = [{"kind": "trained", "name": "Listed model"}]


def simple(way: Interface, inputs: Inputs) -> Iterator[Row]:
    """The plan also asks for just the coverage that the candidate has, which leaves a run to top up."""
    plan = json.loads(inputs.plan.read_text())
    covered = [float(each) >= plan["threshold"] for each in column(inputs.predictions, "confidence").values()]
    criteria = [*plan["criteria"][:-1], {"metric": "coverage", "at_least": round(sum(covered) / len(covered), 4)}]
    file = inputs.plan_with("simple.json", baselines=_SIMPLE, criteria=criteria)
    yield from write_plan(way, file)
    work = "Evaluate with a rules and a column baseline"
    yield from evaluate(way, file, inputs.predictions, work, verdict="INCONCLUSIVE", baselines=_scoring(_SIMPLE))


def trained(way: Interface, inputs: Inputs) -> Iterator[Row]:
    """The gold set needs dev tickets."""
    file = inputs.plan_with("trained.json", baselines=_TRAINED)
    return evaluate(way, file, inputs.predictions, "Evaluate with a trained baseline", baselines=_scoring(_TRAINED))


def _scoring(listed: list[dict[str, Any]]) -> Callable[[list[dict[str, Any]]], bool]:
    return lambda found: {each["name"] for each in listed} <= {each["name"] for each in found if each.get("verdict")}

"""What is handed in for a run: predictions, and whatever they are to be held against."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any, NamedTuple

from evaluation.examination.drift import NO_DRIFT, Recent, read_recent
from evaluation.examination.entrant import NO_INCUMBENT
from evaluation.examination.gold import Gold
from evaluation.examination.training import Overlap, read_training
from evaluation.plan import Plan
from evaluation.predictions import Predictions, read_predictions
from workspace.errors import Invalid, prefixed

AGAINST, TRAINING, RECENT = "against", "training", "recent"

File = tuple[bytes, str]  # content and name


class Named(NamedTuple):
    name: str
    predictions: Predictions


@dataclass(frozen=True)
class Evidence:
    incumbent: Named | None = None
    training: Overlap | None = None
    recent: Recent | None = None
    drift: dict[str, Any] | None = None  # in place of `recent`: what an earlier run found

    def with_files(self, files: Mapping[str, File], gold: Gold) -> "Evidence":
        """`files` are by the names above."""
        evidence = self
        if file := files.get(AGAINST):
            with prefixed(NO_INCUMBENT):
                read = read_predictions(*file, gold.card)
            evidence = replace(evidence, incumbent=Named(PurePath(file[1]).stem, read))
        if file := files.get(TRAINING):
            with prefixed("The training file cannot be used."):
                evidence = replace(evidence, training=read_training(*file, gold))
        if file := files.get(RECENT):
            with prefixed(NO_DRIFT):
                evidence = replace(evidence, recent=read_recent(*file, gold))
        return evidence

    @property
    def kinds(self) -> list[str]:
        given = {AGAINST: self.incumbent, TRAINING: self.training, RECENT: self.recent or self.drift}
        return [kind for kind, each in given.items() if each]


def demanded(plan: Plan) -> dict[str, str]:
    """The kinds of evidence that every run needs, each with the reason."""
    demands = {
        AGAINST: (plan.compares, "judges a change, so the run needs an incumbent"),
        TRAINING: (plan.reads_training, "looks at what the candidate was trained on, so the run needs a training file"),
        RECENT: (plan.drift, "limits drift, so the run needs a file of recent tickets or predictions"),
    }
    return {kind: f"The plan {why} (--{kind})." for kind, (due, why) in demands.items() if due}


def check_evidence(plan: Plan, given: Collection[str]) -> None:
    if lacking := [why for kind, why in demanded(plan).items() if kind not in given]:
        raise Invalid(" ".join(lacking))

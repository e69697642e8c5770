"""A gold set in the form that a run takes."""

import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from evaluation.examination.designed import check_plan
from evaluation.plan import Plan
from evaluation.scoring.inputs import NO_LABEL, Split
from evaluation.scoring.scorecard import unknown_slice_columns
from evaluation.scoring.weighting import Weighting
from labeling.card import OUT_OF_SCOPE, Card
from labeling.goldset.digest import DEV, SPLITS, TEST, GoldRow
from workspace.errors import Invalid
from workspace.text import counted


@dataclass(frozen=True)
class GoldSplit:
    keys: list[str]
    split: Split

    @cached_property
    def positions(self) -> dict[str, int]:
        return {key: position for position, key in enumerate(self.keys)}


class SecondRuler(NamedTuple):
    """Other labels for the same test tickets, on which a PASS must hold as well."""

    split: Split
    caveat: str  # for whoever does not pass on it


class Gold(Protocol):
    """Beyond its splits, it reads only what a run asks for. Lists are in the order of a split's keys."""

    card: Card
    digest: str
    splits: Mapping[str, GoldSplit]

    def texts(self, split: str) -> list[str]:
        """Each with its subject as the first line."""

    def dates(self, split: str) -> list[str]: ...

    def columns(self, split: str, names: Collection[str]) -> dict[str, list[str]]: ...

    def values_outside(self, split: str, column: str) -> set[str]:
        """Of the tickets that are known and not in this split."""

    def caveats(self, split: str) -> Iterable[str]: ...

    def erased(self, split: str) -> int: ...

    @property
    def second_ruler(self) -> SecondRuler | None: ...


@dataclass(frozen=True)
class Labeled:
    """What scoring reads of some `GoldRow`s, by column. A row for each ticket takes far more time and memory."""

    keys: list[str] = field(default_factory=list)
    labels: list[dict[str, str]] = field(default_factory=list)
    slices: list[dict[str, str]] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    several: list[list[str]] = field(default_factory=list)
    strata: list[int] = field(default_factory=list)

    def as_split(self, card: Card, facts: Mapping[str, Any]) -> GoldSplit:
        """`facts` are a gold set's, or an export's manifest."""
        labels, several = {}, {}
        for question in card.questions:
            key = question.key
            codes = {label: code for code, label in enumerate(question.label_keys)} | {OUT_OF_SCOPE: NO_LABEL}
            labels[key] = np.array([codes[each[key]] for each in self.labels], dtype=np.int64)
            several[key] = np.array([key in each for each in self.several], dtype=bool)
        columns = {name: [each[name] for each in self.slices] for name in facts["slice_columns"]}
        weighting = Weighting.of(facts["design"], self.strata) if self.strata and self.strata[0] else None
        return GoldSplit(self.keys, Split(labels, columns, self.sources, several, weighting=weighting))


def as_splits(card: Card, facts: Mapping[str, Any], rows: Iterable[GoldRow]) -> dict[str, GoldSplit]:
    """Of the rows that have labels. It keeps none of them, so their texts can go as they are read."""
    parts = {name: Labeled() for name in SPLITS}
    for row in rows:
        if row.labels:
            part = parts[row.split]
            part.keys.append(row.key)
            part.labels.append(row.labels)
            part.slices.append(row.slices)
            part.sources.append(sys.intern(row.source))
            part.several.append(row.several)
            part.strata.append(row.stratum)
    return {name: part.as_split(card, facts) for name, part in parts.items()}


def whole_text(subject: str, text: str) -> str:
    return f"{subject}\n{text}" if subject and text else subject or text


def splits_to_answer(plan: Plan, split: str) -> tuple[str, ...]:
    """The splits on which a run needs the candidate's answers."""
    return (DEV, TEST) if split == TEST and plan.fitted_on_dev else (split,)


def unfit_labels(facts: Mapping[str, Any], machine_made: int) -> Iterator[str]:
    """Why no candidate can pass on these tickets. `facts` are a gold set's, or an export's manifest."""
    if disputes := facts.get("left_out", {}).get("disputes"):
        yield f"The gold set left out {counted(disputes, 'disputed ticket')}, which makes it easier than real traffic."
    if facts.get("uncounted_corrections"):
        yield "Some labels were corrected in a challenge that only the project which held it can allow for."
    yield from facts.get("caveats", ())
    if machine_made:
        yield f"The labels of {counted(machine_made, 'ticket')} came from rules or a model, not from people."


def check_fit(plan: Plan, card: Card, name: str, facts: Mapping[str, Any], columns: list[str], split: str) -> None:
    """Refuses a run for which the gold set lacks something."""
    if split not in (DEV, TEST) or not facts[split]:
        raise Invalid(f"The gold set “{name}” has no {split} tickets.")
    plan.check(card)
    if split == TEST and facts.get("design"):
        check_plan(facts["design"], plan, card)
    if plan.fitted_on_dev and not facts[DEV]:
        other = "give the plan a number as its threshold" if plan.tunes else "drop the criterion on the Brier gain"
        raise Invalid(
            f"The plan tunes {plan.fitted_on_dev}, which needs dev tickets, and “{name}” has none. "
            f"Freeze a set that has some, or {other}."
        )
    if unknown := next(unknown_slice_columns(plan, columns), None):
        raise Invalid(unknown)
    if plan.falls_back_to.on_dev and not facts[DEV]:
        fallback = plan.falls_back_to.name
        raise Invalid(f"The plan falls back to “{fallback}”, which learns from dev, and “{name}” has no dev.")

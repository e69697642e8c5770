"""A gold set in the form that a run takes."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from evaluation.examination.designed import check_plan
from evaluation.plan import Plan
from evaluation.scoring.inputs import NO_LABEL, Split
from evaluation.scoring.scorecard import unknown_slice_columns
from evaluation.scoring.weighting import Weighting
from labeling.card import OUT_OF_SCOPE, Card
from labeling.goldset.digest import DEV, TEST, GoldRow
from workspace.errors import Invalid
from workspace.text import counted


@dataclass(frozen=True)
class GoldSplit:
    keys: list[str]
    split: Split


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

    def second_ruler(self) -> SecondRuler | None: ...


def as_split(card: Card, facts: Mapping[str, Any], rows: Sequence[GoldRow]) -> GoldSplit:
    """`facts` are a gold set's, or an export's manifest."""
    labels, several = {}, {}
    for question in card.questions:
        codes = {key: code for code, key in enumerate(question.label_keys)} | {OUT_OF_SCOPE: NO_LABEL}
        given = [codes[row.labels[question.key]] for row in rows if row.labels]
        labels[question.key] = np.array(given, dtype=np.int64)
        several[question.key] = np.array([question.key in row.several for row in rows], dtype=bool)
    columns = {name: [row.slices[name] for row in rows] for name in facts["slice_columns"]}
    weighting = Weighting.of(facts["design"], [row.stratum for row in rows]) if rows and rows[0].stratum else None
    split = Split(labels, columns, [row.source for row in rows], several, weighting=weighting)
    return GoldSplit([row.key for row in rows], split)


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

"""A set's facts as a manifest gives them. Its digest does not cover them, and pages and runs rely on them."""

from collections import Counter
from typing import Annotated, Any

import orjson
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, StringConstraints, ValidationError

from labeling.goldset.composition import FreezeOptions
from labeling.goldset.digest import SPLITS
from labeling.goldset.folder import MANIFEST
from labeling.goldset.verify import Export
from workspace.errors import Invalid

# These are about the folder, or name things in the project that the set came from.
_NOT_FACTS = {"contents", "digest", "digest_after_erasure", "erased", "erased_examples", "files", "format"}
_NOT_FACTS |= {"challenges", "frozen_at", "name", "version"}


class _Alpha(BaseModel):
    question: str
    card_version: int
    tickets: int
    value: float | None
    low: float | None
    high: float | None


class _Agreement(BaseModel):
    alpha: dict[str, _Alpha]
    by_card_version: list[_Alpha]


class _LeftOut(BaseModel):
    disputes: NonNegativeInt
    seen_test: NonNegativeInt


class _Design(BaseModel):
    filter: dict[str, str | int | bool] = {}
    filters: list[dict[str, str | int | bool]] = []


class _Round(BaseModel):
    design: _Design


class _Facts(BaseModel):
    model_config = ConfigDict(strict=True)

    name: str
    test: Annotated[int, Field(gt=0)]
    dev: int
    slice_columns: list[Annotated[str, StringConstraints(pattern=r"^[^=\x00]+$")]]
    slices: list[dict[str, str | int]]
    left_out: _LeftOut
    rounds: list[_Round]
    being_relabeled: int
    agreement: _Agreement
    options: FreezeOptions
    near_identical: dict[str, int] = {}
    caveats: list[str] = []
    uncounted_corrections: int = 0


def stated_facts(export: Export) -> dict[str, Any]:
    """What can be counted is counted again."""
    try:
        checked = _Facts.model_validate_json(orjson.dumps(export.manifest))
    except ValidationError as error:
        raise Invalid(f"{MANIFEST} is damaged, at “{error.errors()[0]['loc'][0]}”. Export the set again.") from None
    labels = {q.key: {key: dict.fromkeys(SPLITS, 0) for key in q.titles} for q in export.card.questions}
    for row in export.rows:
        for question, label in (row.labels or {}).items():
            labels[question][label][row.split] += 1
    return {name: fact for name, fact in export.manifest.items() if name not in _NOT_FACTS} | {
        "labels": labels,
        "sources": dict(Counter(row.source for row in export.rows)),
        "options": vars(checked.options),
    }

"""A run on a stored gold set, with what the project knows of earlier runs."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet

from evaluation.examination.examine import Judged, examine
from evaluation.examination.gold import GoldSplit, SecondRuler
from evaluation.examination.past import Past
from evaluation.examination.submission import Evidence
from evaluation.examination.training import Overlap
from evaluation.models import PlanVersion, Run
from evaluation.predictions import Predictions
from evaluation.queries.gold_split import columns_of, gold_caveats, in_order, load_splits, texts_of
from evaluation.queries.history import past_of
from evaluation.queries.second_ruler import second_ruler
from evaluation.scoring.wording import as_clause
from labeling.goldset.digest import TEST
from labeling.models import GoldSet
from labeling.queries.gold_sets import erased_count
from workspace import sql
from workspace.errors import Invalid


class StoredGold:
    """A `Gold`, whose digest has been checked."""

    def __init__(self, gold: GoldSet) -> None:
        self.stored, self.card, self.digest = gold, gold.card.card, gold.digest
        self.splits: Mapping[str, GoldSplit] = load_splits(gold)

    def texts(self, split: str) -> list[str]:
        return texts_of(in_order(self.stored, split))

    def dates(self, split: str) -> list[str]:
        return [date for (date,) in sql.raw_rows(in_order(self.stored, split).values_list("date"))]

    def columns(self, split: str, names: Collection[str]) -> dict[str, list[str]]:
        return columns_of(in_order(self.stored, split), names)

    def values_outside(self, split: str, column: str) -> set[str]:
        others = self.stored.project.tickets.exclude(pk__in=self.stored.tickets.filter(split=split).values("ticket"))
        return set(columns_of(others, [column], "columns")[column])

    def caveats(self, split: str) -> Iterable[str]:
        return gold_caveats(self.stored, split)

    def erased(self, split: str) -> int:
        return erased_count(self.stored, split)

    @cached_property
    def second_ruler(self) -> SecondRuler | None:
        return second_ruler(self.stored, self.splits[TEST])


def judged(gold: StoredGold, version: PlanVersion, split: str, predictions: Predictions, evidence: Evidence) -> Judged:
    incumbent = evidence.incumbent and evidence.incumbent.predictions.digest
    past = past_of(gold.stored, version, incumbent) if split == TEST else Past()
    found = examine(gold, version.plan, split, predictions, evidence, past)
    if split == TEST:
        runs = Run.objects.filter(project=gold.stored.project_id).order_by("-number")
        alike = runs.filter(Q(candidate__digest=predictions.digest) | Q(attempt_key=found.attempt_key))
        _check_leaks_kept(alike, evidence.training, gold.splits[TEST].keys)
        _check_alerts_kept(runs.filter(attempt_key=found.attempt_key, split=TEST), found.scorecard["drift"])
    return found


def _check_leaks_kept(earlier: QuerySet[Run], training: Overlap | None, keys: list[str]) -> None:
    if training and training.identical is not None:
        return
    findings = earlier.filter(training__isnull=False).values_list("training", flat=True)
    last = next((each for each in findings if each["identical"] is not None), None)
    if last and not set(keys).isdisjoint([*last["identical"], *last["near"]]):
        raise Invalid(
            "An earlier run found some of these test tickets in this candidate's training file, "
            "so this run needs that file too, with its texts (--training)."
        )


def _check_alerts_kept(earlier: QuerySet[Run], drift: dict[str, Any] | None) -> None:
    if not (drift and drift["binding"]):
        return
    last = next(filter(None, (each.get("drift") for each in earlier.values_list("scorecard", flat=True))), None)
    compared = {check["title"] for check in drift["checks"]}
    if last and (dropped := [c["title"] for c in last["checks"] if c["alert"] and c["title"] not in compared]):
        raise Invalid(
            f"An earlier run found drift in {', '.join(map(as_clause, dropped))}, "
            "so the recent file may not leave that out."
        )


def known_training(gold: GoldSet, candidate: str) -> Overlap | None:
    """From the last run that was given this candidate's training file, if it looked at all of these tickets.

    Leaving the file out of the next run therefore does not make leaked tickets count again.
    """
    runs = Run.objects.filter(project=gold.project_id, candidate__digest=candidate, training__isnull=False)
    for checked, found in runs.order_by("-number").values_list("gold_set", "training")[:1]:
        if checked == gold.pk or not gold.tickets.exclude(ticket__frozen__gold_set=checked).exists():
            return Overlap(**found)
    return None

"""The tickets of a newer gold set that a run's stored predictions do not answer."""

from typing import NamedTuple

from evaluation.examination.gold import splits_to_answer
from evaluation.models import Candidate, Run
from evaluation.predictions import Predictions
from evaluation.predictions.completion import lacking
from labeling.goldset.digest import SPLITS, TEST
from labeling.models import GoldSet


class Unanswered(NamedTuple):
    """Ids, as far as a test run under the run's plan needs them."""

    candidate: list[str]
    incumbent: list[str]

    @property
    def either(self) -> set[str]:
        return {*self.candidate, *self.incumbent}


def unanswered(run: Run, gold: GoldSet) -> Unanswered:
    def by(stored: Candidate | None, splits: tuple[str, ...]) -> list[str]:
        if not stored:
            return []
        needed = gold.tickets.filter(split__in=splits).order_by("pk").values_list("key", flat=True)
        return lacking(Predictions.from_bytes(bytes(stored.predictions)), list(needed), gold.card.card)

    plan = run.plan.plan
    return Unanswered(
        by(run.candidate, splits_to_answer(plan, TEST)), by(run.incumbent, SPLITS if plan.tunes else (TEST,))
    )

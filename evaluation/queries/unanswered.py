"""The tickets of a newer gold set that a stored candidate has no prediction for."""

from evaluation.examination.gold import splits_to_answer
from evaluation.models import Run
from evaluation.predictions import Predictions
from evaluation.predictions.completion import lacking
from labeling.goldset.digest import TEST
from labeling.models import GoldSet


def unanswered(run: Run, gold: GoldSet) -> list[str]:
    """Their ids, as far as a test run on `gold` under the run's plan needs them."""
    needed = gold.tickets.filter(split__in=splits_to_answer(run.plan.plan, TEST)).order_by("pk")
    stored = Predictions.from_bytes(bytes(run.candidate.predictions))
    return lacking(stored, list(needed.values_list("key", flat=True)), gold.card.card)

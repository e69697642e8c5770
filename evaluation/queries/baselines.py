"""Trying baselines on dev while a plan is written."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from evaluation.baselines.base import Dev
from evaluation.baselines.ladder import ladder_problems, tickets_for
from evaluation.plan import Plan
from evaluation.queries.gold_split import columns_of, split_of, texts_of
from evaluation.scoring.trial import try_baseline
from labeling.goldset.digest import DEV
from labeling.models import GoldSet
from workspace.models import Project

TICKETS_TRIED = 3000


@dataclass(frozen=True)
class Trial:
    gold: GoldSet
    tickets: int
    baselines: list[dict[str, Any]]


def try_on_dev(project: Project, plan: Plan) -> Trial | None:
    """On the newest gold set that has dev tickets and whose card the plan's baselines fit."""
    newest_first = project.gold_sets.select_related("card").order_by("-number")
    fitting = (each for each in newest_first if not any(ladder_problems(plan.baselines, each.card.card)))
    gold = next((each for each in fitting if each.facts[DEV]), None)
    if gold is None:
        return None
    # Digests are in no order that has to do with the tickets, so the first of them are a fair sample.
    sample = gold.tickets.filter(split=DEV).order_by("text_digest")[:TICKETS_TRIED]
    split = split_of(gold, sample).split
    dev = Dev(
        tickets_for(plan.ladder, len(split.sources), partial(texts_of, sample), partial(columns_of, sample)),
        split.labels,
    )
    return Trial(gold, dev.tickets.count, [try_baseline(gold.card.card, plan, rung, dev) for rung in plan.ladder])

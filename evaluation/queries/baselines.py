"""What baselines read of a gold set, and trying them on dev while a plan is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import orjson
from django.db.models import QuerySet

from evaluation.baselines.base import Dev, Tickets
from evaluation.baselines.ladder import Rung, ladder_problems
from evaluation.plan import Plan
from evaluation.queries.gold_split import split_of
from evaluation.scoring.inputs import Split
from evaluation.scoring.trial import try_baseline
from labeling.goldset.digest import DEV, TEST
from labeling.models import GoldSet, GoldTicket
from workspace import sql
from workspace.models import Project

TICKETS_TRIED = 3000


@dataclass(frozen=True)
class Trial:
    gold: GoldSet
    tickets: int
    baselines: list[dict[str, Any]]


def baseline_inputs(gold: GoldSet, ladder: Sequence[Rung], split: str, dev: Split) -> tuple[Tickets, Dev]:
    """The tickets to answer, in the order of `load_splits`, and what may be learned from."""

    def tickets(name: str, readers: Sequence[Rung]) -> Tickets:
        return _read(gold.tickets.filter(split=name).order_by("pk"), gold.facts[name], readers)

    if split == DEV:
        both = tickets(DEV, ladder)
        return both, Dev(both, dev.labels)
    return tickets(TEST, ladder), Dev(tickets(DEV, [rung for rung in ladder if rung.on_dev]), dev.labels)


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
    dev = Dev(_read(sample, len(split.sources), plan.ladder), split.labels)
    return Trial(gold, dev.tickets.count, [try_baseline(gold.card.card, plan, rung, dev) for rung in plan.ladder])


def _read(frozen: QuerySet[GoldTicket], count: int, ladder: Sequence[Rung]) -> Tickets:
    texts, columns = [], {}
    if any(entry.reads_text for rung in ladder for entry in rung.entries):
        texts = ["\n".join(filter(None, parts)) for parts in sql.raw_rows(frozen.values_list("subject", "text"))]
    if names := {column for rung in ladder for column in rung.columns}:
        rows = [orjson.loads(cells) for (cells,) in sql.raw_rows(frozen.values_list("ticket__columns"))]
        columns = {name: [row.get(name, "") for row in rows] for name in names}
    return Tickets(count, texts, columns)

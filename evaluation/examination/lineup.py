"""Everyone who is scored in one run: the candidate, the incumbent and the baselines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from evaluation.baselines.base import Dev, Tickets
from evaluation.baselines.ladder import Rung, tickets_for
from evaluation.examination.entrant import Entrant
from evaluation.examination.gold import Gold
from evaluation.examination.submission import Evidence
from evaluation.plan import Plan
from evaluation.predictions import Predictions
from evaluation.scoring.inputs import Answers
from labeling.goldset.digest import DEV


@dataclass(frozen=True)
class Lineup:
    candidate: Entrant
    incumbent: Entrant | None
    baselines: list[tuple[Rung, Answers | str]]  # each with its answers, or the reason why it has none
    read: Tickets  # by the baselines

    @classmethod
    def of(cls, gold: Gold, plan: Plan, split: str, predictions: Predictions, evidence: Evidence) -> Self:
        weighting = gold.splits[split].split.weighting
        tickets, learned = _baseline_inputs(gold, plan.ladder, split)
        ladder = [] if weighting and weighting.is_comparison else plan.ladder
        given = [(rung, rung.lacks(tickets, learned) or rung.answers(gold.card, tickets, learned)) for rung in ladder]
        of_fallback = (answers for rung, answers in given if rung.name == plan.falls_back_to.name)
        falls_to = next(of_fallback, "A comparison set has no baselines.")
        own, other = Entrant.of(gold, split, plan, predictions, falls_to), evidence.incumbent
        incumbent = Entrant.incumbent(gold, split, plan, other.predictions, falls_to) if other else None
        return cls(own, incumbent, given, tickets)


def _baseline_inputs(gold: Gold, ladder: Sequence[Rung], split: str) -> tuple[Tickets, Dev]:
    """The tickets to answer, and what may be learned from."""

    def tickets(name: str, readers: Sequence[Rung]) -> Tickets:
        count = len(gold.splits[name].keys)
        return tickets_for(readers, count, partial(gold.texts, name), partial(gold.columns, name))

    asked = tickets(split, ladder)
    learned = asked if split == DEV else tickets(DEV, [rung for rung in ladder if rung.on_dev])
    return asked, Dev(learned, gold.splits[DEV].split.labels)

"""Why a gold set's tickets cannot show what a plan asks."""

from collections.abc import Iterator

import numpy as np

from evaluation.examination import groups
from evaluation.examination.gold import Gold
from evaluation.plan import Plan
from evaluation.scoring.inputs import Split
from evaluation.scoring.slices import TRAINING
from labeling.traces import LEFT


def caveats_of(gold: Gold, plan: Plan, split: str, scored: Split) -> Iterator[str]:
    yield from gold.caveats(split)
    card = gold.card
    judged = [criterion.question_on(card) for criterion in plan.criteria if criterion.is_about_a_question]
    for question in card.questions:
        if question in judged and not np.ptp(scored.labels[question.key]):
            yield f"Every ticket has the same gold label for “{question.key}”, so a constant answer would be perfect."
    for column in plan.slice_columns:
        if LEFT in gold.splits[split].split.columns.get(column.removeprefix(TRAINING), ()):
            yield f"Erased tickets have left the slices of “{column}”, which a criterion judges."
    if plan.stability and scored.times is not None:
        yield from groups.broken_groups(gold, split, plan.stability)
        yield from groups.unordered(scored.columns[plan.stability.group], scored.times)

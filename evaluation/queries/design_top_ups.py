"""How many more tickets of its design would settle a run."""

import numpy as np

from evaluation.designs.advice import forecastable
from evaluation.designs.needs import Needs, Sampler, needs
from evaluation.models import Run
from evaluation.queries.replay import replay
from evaluation.scoring.attempts import tail
from labeling.models import Pool


def further_needs(run: Run, pool: Pool, attempt: int) -> list[Needs]:
    """If the traffic is as the run found it. Each line has one number: tickets beyond those in the test."""
    plan, seen = run.plan.plan, replay(run).scorer
    assert seen.weighting
    sampler = Sampler.by_design(seen, seen.weighting, np.array(pool.strata.values_list("rate", flat=True)))
    criteria, tested = forecastable(plan, run.gold_set.card.card, seen), len(seen.weighting.strata.codes)
    return [
        Needs(each.quantity, each.value, [total and max(total - tested, 0) for total in each.tickets])
        for each in needs(seen, criteria, [sampler], tail(plan.attempts, attempt))
    ]

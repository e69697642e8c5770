"""Where a candidate and the gold labels agree, and where they do not."""

from itertools import compress

import numpy as np

from evaluation.models import Run
from evaluation.queries.replay import replay
from evaluation.scoring.outcomes import WRONG


def hits_and_errors(run: Run) -> tuple[set[str], set[str]]:
    """The keys of the tickets that are right on every question, and of those answered wrongly on any."""
    found = replay(run)
    outcomes = found.scorer.outcomes.values()
    right = np.all([each.answer == each.truth for each in outcomes], axis=0)
    wrong = np.any([each.kinds == WRONG for each in outcomes], axis=0)
    return set(compress(found.gold.keys, right)), set(compress(found.gold.keys, wrong))

"""A population whose labels are all known, sampled by the product's designs and judged by its scorer."""

from dataclasses import dataclass, replace

import numpy as np

from evaluation.designs.layouts import Layout
from evaluation.plan import Plan
from evaluation.scoring.attempts import RISK
from evaluation.scoring.delivery import deliver
from evaluation.scoring.inputs import Answers, Incumbent, Split
from evaluation.scoring.scorer import Scorer
from evaluation.scoring.weighting import Weighting
from labeling.card import Card
from labeling.stats.strata import Strata, allocate

QUESTION = "q"
# Drawing with replacement is drawing from a pool of ever so many copies of the population.
COPIES = 10_000
# Fewer than a real run takes, which makes each interval a little noisier.
DRAWS = 2_000


def card_of(labels):
    return Card.from_data({"task": "Replayed", "questions": [{"key": QUESTION, "labels": list(map(str, labels))}]})


@dataclass(frozen=True)
class Replayer:
    card: Card
    truth: np.ndarray
    answers: Answers
    criterion: dict
    layout: Layout | None = None  # None: a random sample
    incumbent: Answers | None = None
    costs: dict | None = None
    by: str = ""

    def intervals(self, size, replays, rng):
        """Each replay's low end, high end and value. An end that is missing can never pass."""
        plan = Plan.from_data({"criteria": [self.criterion | {"at_least": 0}], "costs": self.costs})
        quantity, ends = plan.criteria[0].quantity(self.card), np.empty((replays, 3))
        for replay in range(replays):
            places, weighting = self._draw(size, rng)
            answers, other = self.answers.at(places), self.incumbent and self.incumbent.at(places)
            split = Split({QUESTION: self.truth[places]}, {}, ["agreed"] * len(places), {})
            split = replace(split, weighting=weighting and replace(weighting, made_by=answers))
            incumbent = other and Incumbent(deliver(self.card, plan, other, {}, None), other)
            scorer = Scorer(self.card, plan, split, answers, thresholds={}, tail=RISK, seed=replay, incumbent=incumbent)
            found = scorer.measure_with(quantity, DRAWS)
            low, high = -np.inf if found.low is None else found.low, np.inf if found.high is None else found.high
            ends[replay] = low, high, np.nan if found.value is None else found.value
        return ends.T

    def _draw(self, size, rng):
        if (layout := self.layout) is None:
            return rng.integers(len(self.truth), size=size), None
        populations = layout.populations * COPIES
        counts = allocate(populations, layout.rates, size)
        places = np.concatenate([rng.choice(np.flatnonzero(layout.codes == code), n) for code, n in enumerate(counts)])
        basis = {"by": self.by, "question": QUESTION, "column": "", "pure": layout.pure}
        design = {"kind": "stratified" if layout.rates.all() else "comparison", "basis": basis}
        return places, Weighting(design, Strata.of(layout.codes[places], populations))

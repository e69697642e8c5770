"""A finished run, ticket by ticket."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from evaluation.examination.gold import GoldSplit
from evaluation.examination.training import Overlap
from evaluation.models import Run
from evaluation.predictions import Predictions
from evaluation.queries.gold_split import read_split
from evaluation.scoring.attempts import RISK
from evaluation.scoring.inputs import Answers, Incumbent
from evaluation.scoring.scorer import Scorer


class Replay(NamedTuple):
    gold: GoldSplit
    answers: Answers
    scorer: Scorer  # for its outcomes: its intervals are not the run's


def replay(run: Run) -> Replay:
    """Kept for the next page about this run. Only an erasure, which renames slices, can change it."""
    return _replay(run, (run.at, *run.scorecard["digests"].values(), run.project.erasures.count()))


@lru_cache(maxsize=2)
def _replay(run: Run, _state: tuple[object, ...]) -> Replay:
    card, gold = run.gold_set.card.card, read_split(run.gold_set, run.split)
    gold = Overlap(**run.training).added_to(gold) if run.training else gold
    answers = Predictions.from_bytes(bytes(run.candidate.predictions)).answers_for(gold.keys, card)
    thresholds = {each["key"]: each["threshold"] for each in run.scorecard["questions"]}
    fallback = {key: np.array(codes) for key, codes in run.fallback_answers.items()}
    incumbent = Incumbent({key: np.array(codes) for key, codes in run.incumbent_answers.items()})
    scorer = Scorer(
        card,
        run.plan.plan,
        gold.split,
        answers,
        thresholds=thresholds,
        tail=RISK,
        seed=0,
        fallback=fallback,
        incumbent=incumbent,
    )
    return Replay(gold, answers, scorer)

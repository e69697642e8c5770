"""The tickets behind a count on a scorecard."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from evaluation.models import Run
from evaluation.queries.replay import Replay, replay
from evaluation.scoring import slices
from evaluation.scoring.comparison import CHANGES
from evaluation.scoring.measurement import ALL
from evaluation.scoring.outcomes import ABSTAINED, CORRECT, VIOLATION, WRONG, Outcomes
from evaluation.scoring.scorer import Scorer
from labeling.card import Question
from workspace.errors import NotFound

# How each outcome is named on the page, and which tickets have it.
OUTCOMES: dict[str, tuple[str, Callable[[Outcomes], NDArray[np.bool_]]]] = {
    "": ("All", lambda o: np.ones(o.total, dtype=bool)),
    "wrong": ("Wrong", lambda o: o.kinds == WRONG),
    "abstained": ("Abstained", lambda o: o.kinds == ABSTAINED),
    "correct": ("Correct", lambda o: o.kinds == CORRECT),
    "answered": ("Answered", lambda o: o.kinds != ABSTAINED),
    "routed": ("Correct or abstained", lambda o: o.kinds != WRONG),
    "accurate": ("Correct, or out of scope and abstained", lambda o: o.accurate),
    "violation": ("Violations", lambda o: o.violated),
    "in_scope": ("In scope", lambda o: o.truth != len(o.classes) - 1),
}
OUTCOME_TITLES = {name: title for name, (title, _) in [*OUTCOMES.items(), *CHANGES.items()]}
CANDIDATE, FALLBACK = "candidate", "fallback"
_KINDS = {CORRECT: "correct", WRONG: "wrong", ABSTAINED: "abstained"}


@dataclass(frozen=True)
class Selection:
    """An empty label or outcome leaves that choice open."""

    question: str = ""
    slice: str = ALL
    truth: str = ""
    answer: str = ""
    either: str = ""  # a label that is the truth or the answer, which is what its F1 counts
    outcome: str = ""
    by: str = ""  # CANDIDATE or FALLBACK: whose answer was delivered


class Scored(NamedTuple):
    key: str
    kind: str
    truth: str
    answer: str  # as it was scored; empty for an abstention
    written: str  # what the candidate wrote, if a threshold, the expected costs or the fallback replaced it
    fell_back: bool
    confidence: float | None
    incumbent: str  # its answer, if the run has one


@dataclass(frozen=True)
class ScoredTickets:
    """In order of id. Only the slice that is asked for is put into words."""

    run: Replay
    question: Question
    positions: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def keys(self) -> list[str]:
        return [self.run.gold.keys[position] for position in self.positions.tolist()]

    def without(self, keys: Collection[str]) -> Self:
        gone = [self.run.gold.positions[key] for key in keys]
        return replace(self, positions=self.positions[~np.isin(self.positions, gone)]) if gone else self

    def __getitem__(self, part: slice) -> list[Scored]:
        (gold, answers, scorer), key = self.run, self.question.key
        outcomes, other, stated = scorer.outcomes[key], scorer.of_incumbent.get(key), answers.confidence.get(key)
        titles = list(self.question.titles.values())
        answer_titles = [*titles[:-1], "", VIOLATION, ""]

        def scored(at: int) -> Scored:
            delivered, written = answer_titles[outcomes.answer[at]], answer_titles[answers.labels[key][at]]
            return Scored(
                key=gold.keys[at],
                kind=_KINDS[outcomes.kinds[at]],
                truth=titles[outcomes.truth[at]],
                answer=delivered,
                written="" if written == delivered else written,
                fell_back=bool(outcomes.fell_back[at]),
                confidence=None if stated is None or np.isnan(stated[at]) else float(stated[at]),
                incumbent=answer_titles[other.answer[at]] if other else "",
            )

        return list(map(scored, self.positions[part].tolist()))


def scored_tickets(run: Run, selection: Selection) -> ScoredTickets:
    question, replayed = run.gold_set.card.card.question(selection.question), replay(run)
    return ScoredTickets(replayed, question, np.flatnonzero(_matches(selection, replayed.scorer, question.key)))


def _matches(selection: Selection, scorer: Scorer, question: str) -> NDArray[np.bool_]:
    outcomes, other = scorer.outcomes[question], scorer.of_incumbent.get(question)
    column, value = slices.parts(selection.slice)
    try:
        if other and selection.outcome in CHANGES:
            matches = CHANGES[selection.outcome][1](outcomes, other)
        else:
            matches = OUTCOMES[selection.outcome][1](outcomes)
        if column:
            matches &= scorer.columns[question][column].has(value)
        if selection.by:
            matches = matches & (outcomes.fell_back == {CANDIDATE: False, FALLBACK: True}[selection.by])
        for label, sides in (
            (selection.truth, [outcomes.truth]),
            (selection.answer, [outcomes.answer]),
            (selection.either, [outcomes.truth, outcomes.answer]),
        ):
            if label:
                matches &= np.equal(sides, outcomes.classes[label]).any(axis=0)
    except KeyError as unknown:
        raise NotFound(f"This scorecard has no count for “{unknown.args[0]}”.") from None
    return matches

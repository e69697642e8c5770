"""The tickets behind a count on a scorecard."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.models import Run
from evaluation.queries.replay import replay
from evaluation.scoring import slices
from evaluation.scoring.comparison import CHANGES
from evaluation.scoring.measurement import ALL
from evaluation.scoring.outcomes import ABSTAINED, CORRECT, VIOLATION, WRONG, Outcomes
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


def scored_tickets(run: Run, selection: Selection) -> list[Scored]:
    """In order of id, with labels by their titles."""
    card = run.gold_set.card.card
    question = card.question(selection.question)
    gold, answers, scorer = replay(run)
    outcomes, other = scorer.outcomes[question.key], scorer.of_incumbent.get(question.key)
    chosen = np.flatnonzero(_matches(selection, outcomes, other, scorer.columns[question.key]))

    titles = list(question.titles.values())
    answer_titles = np.array([*titles[:-1], "", VIOLATION, ""], dtype=object)
    delivered, written = answer_titles[outcomes.answer], answer_titles[answers.labels[question.key]]
    confidence = answers.confidence.get(question.key, np.full(outcomes.total, np.nan))
    replaced = np.where(written == delivered, "", written)
    stated = np.where(np.isnan(confidence), np.array(None), confidence)
    before = answer_titles[other.answer if other else np.full(outcomes.total, -1)]
    columns = (outcomes.kinds, outcomes.truth, delivered, replaced, outcomes.fell_back, stated, before)
    return [
        Scored(gold.keys[position], _KINDS[kind], titles[truth], *rest)
        for position, kind, truth, *rest in zip(chosen, *(column[chosen].tolist() for column in columns), strict=True)
    ]


def _matches(
    selection: Selection, outcomes: Outcomes, other: Outcomes | None, columns: dict[str, slices.Column]
) -> NDArray[np.bool_]:
    column, value = slices.parts(selection.slice)
    try:
        if other and selection.outcome in CHANGES:
            matches = CHANGES[selection.outcome][1](outcomes, other)
        else:
            matches = OUTCOMES[selection.outcome][1](outcomes)
        if column:
            matches &= columns[column].has(value)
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

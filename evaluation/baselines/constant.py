"""The baselines that treat every ticket alike."""

import numpy as np

from evaluation.baselines.base import Baseline, Dev, Routes, Tickets
from evaluation.scoring.inputs import NO_LABEL
from evaluation.scoring.outcomes import Ints
from labeling.card import Card, Question


class ManualTriage(Baseline):
    title = "Manual triage"
    explanation = "A person routes every ticket."

    def routes(self, card: Card, question: Question, tickets: Tickets, dev: Dev) -> Routes:
        return _always(NO_LABEL, tickets)


class MostCommon(Baseline):
    title = "Most common label"
    explanation = "Gives every ticket the label that is most common on dev."
    on_dev = "The label was chosen on these same tickets."

    def routes(self, card: Card, question: Question, tickets: Tickets, dev: Dev) -> Routes:
        return _always(most_common(dev.labels[question.key]), tickets)


def most_common(labels: Ints) -> int:
    """Out of scope is no answer, so it never wins. A tie goes to the label that the card lists first."""
    in_scope = labels[labels != NO_LABEL]
    return int(np.bincount(in_scope).argmax()) if len(in_scope) else NO_LABEL


def _always(code: int, tickets: Tickets) -> Routes:
    return Routes(["Every ticket"], np.array([code]), np.zeros(tickets.count, dtype=np.int64))

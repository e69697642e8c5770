"""Agreement on each label, and with each person."""

from dataclasses import dataclass

import numpy as np

from labeling.stats.estimate import Estimate
from labeling.stats.grouping import renumber, sum_by
from labeling.stats.ratings import Ratings


@dataclass(frozen=True)
class LabelAgreement:
    label: int
    judgments: int
    agreement: Estimate


@dataclass(frozen=True)
class RaterAgreement:
    rater: int
    tickets: int
    agreement: Estimate


def by_label(ratings: Ratings) -> tuple[LabelAgreement, ...]:
    """Specific agreement (Uebersax 1982) on each label used: how often a second person gives it too."""
    cells = ratings.cells
    given = cells.tickets[cells.cell] * cells.count
    matching = sum_by(cells.label, given * (cells.count - 1), cells.label_count)
    pairs = sum_by(cells.label, given * (cells.sizes[cells.cell] - 1), cells.label_count)
    alone = "No ticket with this label has been judged by a second person yet."
    return tuple(
        LabelAgreement(label, int(cells.judgments[label]), _share(matching[label], pairs[label], alone))
        for label in np.flatnonzero(cells.judgments).tolist()
    )


def by_rater(ratings: Ratings) -> tuple[RaterAgreement, ...]:
    """For each person: the tickets shared with others, and the share of others' judgments that matched."""
    ids, person = ratings.people
    ticket = ratings.ticket_positions
    _, answer = renumber(ticket * ratings.label_count + ratings.labels)
    others = (np.bincount(ticket) - 1)[ticket]
    matching = sum_by(person, (np.bincount(answer) - 1)[answer], len(ids))
    pairs = sum_by(person, others, len(ids))
    shared = sum_by(person, np.minimum(others, 1), len(ids))
    alone = "Nobody else has judged this person's tickets yet."
    return tuple(
        RaterAgreement(rater, int(shared[i]), _share(matching[i], pairs[i], alone))
        for i, rater in enumerate(ids.tolist())
    )


def _share(matching: np.int64, pairs: np.int64, reason: str) -> Estimate:
    return Estimate(float(matching / pairs)) if pairs else Estimate(None, reason=reason)

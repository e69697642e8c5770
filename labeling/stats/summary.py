"""Raw agreement and the two coefficients that correct it for chance, over a whole question."""

from dataclasses import dataclass

import numpy as np

from labeling.stats.estimate import Estimate
from labeling.stats.kappa import beyond_chance
from labeling.stats.ratings import NOTHING_SHARED, Ratings


@dataclass(frozen=True)
class Summary:
    """`tickets` were judged at least twice, and are `agreed` or `disputed`; `single` ones only once."""

    tickets: int
    agreed: int
    disputed: int
    single: int
    raw: Estimate
    fleiss_kappa: Estimate
    gwet_ac1: Estimate


def summarize(ratings: Ratings) -> Summary:
    """Fleiss' kappa (1971) and Gwet's AC1 (2008), in Gwet's forms for tickets with unequal overlap.

    In those forms a ticket judged once counts towards the labels' shares, though not towards agreement.
    """
    cells, shared = ratings.cells, ratings.cells.shared
    tickets = int(shared.tickets.sum())
    single = int(cells.tickets.sum()) - tickets
    if not tickets:
        return Summary(0, 0, 0, single, NOTHING_SHARED, NOTHING_SHARED, NOTHING_SHARED)
    agreed = int(shared.tickets[shared.agreement == 1].sum())
    raw = float(np.average(shared.agreement, weights=shared.tickets))
    totals = cells.label_totals(cells.tickets / cells.sizes)
    chance = float(np.sum((totals / totals.sum()) ** 2))
    # Every question offers out of scope, and counting it where nobody chose it would only flatter AC1.
    choices = ratings.label_count if totals[-1] else ratings.label_count - 1
    return Summary(
        tickets=tickets,
        agreed=agreed,
        disputed=tickets - agreed,
        single=single,
        raw=Estimate(raw),
        fleiss_kappa=beyond_chance(raw, chance),
        gwet_ac1=beyond_chance(raw, (1 - chance) / max(choices - 1, 1)),
    )

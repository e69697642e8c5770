"""The ways of dividing tickets into strata, and how densely each stratum is then sampled.

Tickets are given as arrays, the pool first. Any after it are dev tickets, which are placed by the pool's rule.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from evaluation.scoring.outcomes import Bools, Ints
from labeling.stats.dirichlet import Floats
from workspace.errors import Invalid

# Errors crowd among the least confident answers, so the strata are finer there. More strata gain nothing.
CONFIDENCE_CUTS = (0.1, 0.25, 0.5)
# No stratum is sampled at less than half the mean rate, which bounds what a misleading confidence can cost.
THINNEST = 0.5
# The stated confidence counts as much as this many dev tickets of its stratum.
_TRUST = 10
MOST_STRATA = 12
_OWN_STRATUM = 0.02


@dataclass(frozen=True)
class Layout:
    names: list[str]
    codes: Ints  # by ticket
    pool: int  # how many of the tickets are the pool
    rates: Floats  # by stratum: a ticket's relative chance of being drawn
    pure: int = 0  # each of the first so many strata holds all the pool's tickets of one value, and no others

    @cached_property
    def populations(self) -> Ints:
        return np.bincount(self.codes[: self.pool], minlength=len(self.names))

    def without_empty_strata(self) -> Self:
        """A dev ticket of such a stratum joins the one before."""
        kept = self.populations > 0
        names = [name for name, keep in zip(self.names, kept, strict=True) if keep]
        codes = np.maximum(np.cumsum(kept) - 1, 0)[self.codes]
        return replace(self, names=names, codes=codes, rates=self.rates[kept], pure=int(kept[: self.pure].sum()))


def by_difference(candidate: Ints, incumbent: Ints, pool: int) -> Layout:
    """Where the two give one answer, both are right or both are wrong, so a label there would teach nothing."""
    same = (candidate == incumbent).astype(np.int64)
    return Layout(["The two differ", "The two agree"], same, pool, np.array([1.0, 0.0])).without_empty_strata()


def by_confidence(confidence: Floats, abstained: Bools, pool: int, dev_missed: Bools) -> Layout:
    """Neyman's allocation: a stratum's rate follows the spread that its share of misses gives.

    That share is taken from the confidence, and from the dev tickets as far as there are any.
    """
    stated = confidence[:pool][~abstained[:pool]]
    # Answers that share the top confidence stay apart from the rest, however many they are.
    below_top = stated[stated < stated.max(initial=0)]
    cuts = np.empty(0)
    if len(below_top):
        cuts = np.unique(np.minimum(np.quantile(stated, CONFIDENCE_CUTS, method="lower"), below_top.max()))
    ends = [f"{cut:.4g}" for cut in cuts]
    names = [f"Confidence {low} to {high}" for low, high in zip(["0", *ends], [*ends, "1"], strict=True)]
    codes = np.where(abstained, 0, 1 + np.searchsorted(cuts, confidence))
    layout = Layout(["Abstained", *names], codes, pool, np.ones(len(names) + 1)).without_empty_strata()

    populations, strata = layout.populations, len(layout.names)
    doubt = np.where(abstained, 0.5, 1 - confidence)
    expected = np.bincount(layout.codes[:pool], doubt[:pool]) / populations
    dev = layout.codes[pool:]
    missed = (np.bincount(dev, dev_missed, strata) + _TRUST * expected) / (np.bincount(dev, None, strata) + _TRUST)
    spread = np.sqrt(missed * (1 - missed)) + 1e-9
    return replace(layout, rates=np.maximum(spread / np.average(spread, weights=populations), THINNEST))


def by_value(values: Sequence[str], pool: int, oversampled: Collection[str], factor: float) -> Layout:
    """A stratum for each oversampled value and for the commonest others, and one for the rest. Named by value."""
    distinct = sorted(set(values))
    code_of = {value: code for code, value in enumerate(distinct)}
    codes = np.fromiter(map(code_of.__getitem__, values), np.int64, len(values))
    counts = np.bincount(codes[:pool], minlength=len(distinct))
    if absent := [value for value in oversampled if value not in code_of or not counts[code_of[value]]]:
        raise Invalid(f"No ticket of the pool has “{absent[0]}”, so it cannot be oversampled.")
    wanted = sorted({code_of[value] for value in oversampled})
    common = [c for c in np.argsort(-counts, kind="stable").tolist() if counts[c] >= _OWN_STRATUM * pool]
    own = [*wanted, *(code for code in common if code not in wanted)][: MOST_STRATA - 1]
    stratum_of = np.full(len(distinct), len(own))
    stratum_of[own] = np.arange(len(own))
    rates = np.array([factor if code in wanted else 1.0 for code in own] + [1.0])
    names = [*(distinct[code] for code in own), "All others"]
    return Layout(names, stratum_of[codes], pool, rates, pure=len(own)).without_empty_strata()


def by_match(matches: Bools, pool: int, factor: float) -> Layout:
    names = ["The rule matches", "The rule does not match"]
    return Layout(names, (~matches).astype(np.int64), pool, np.array([factor, 1.0])).without_empty_strata()

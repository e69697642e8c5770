"""Keeping a set's test one sample of one population, in a project that has designed rounds.

A designed test holds its design's tickets and no others. Any other test holds a design's tickets only as far as a
random round drew them too. They never enter dev, which therefore needs no weights.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from labeling.goldset.composition import Composition, FreezeOptions, Past, Settled, Texts, compose
from labeling.goldset.digest import DEV, TEST
from labeling.stats.strata import FEWEST
from workspace.errors import Invalid
from workspace.text import counted


@dataclass(frozen=True)
class Draw:
    """One round's sample, by ticket id."""

    size: int
    own: Collection[int]
    reused: Sequence[int]  # shuffled
    all_for_test: bool


@dataclass(frozen=True)
class Design:
    number: int
    kind: str
    basis: dict[str, Any]
    populations: Mapping[int, int]  # by stratum
    sampled: Collection[int]  # the strata that are drawn from
    strata: Mapping[str, int]  # by ticket key


@dataclass(frozen=True)
class Sampling:
    design: Design | None = None
    draws: Sequence[Draw] = ()  # the design's, or else the random rounds'
    set_aside: Collection[int] = ()  # drawn by designs alone, or reused by a random round
    strays: Collection[int] = ()  # of a design's pool, and labeled without being drawn


@dataclass
class Sample:
    composition: Composition
    outside: int = 0
    design: dict[str, Any] | None = None  # as the manifest has it
    strata: dict[int, int] = field(default_factory=dict)  # by test ticket
    caveats: list[str] = field(default_factory=list)
    obstacle: str = ""


def compose_sample(
    settled: Sequence[Settled], options: FreezeOptions, past: Past, alike: Sequence[Texts], sampling: Sampling
) -> Sample:
    if not sampling.design and not sampling.set_aside:
        return Sample(compose(settled, options, past, alike))
    known, design = {ticket.id for ticket in settled}, sampling.design
    reused = [_counted(draw, known, options.dev_share) for draw in sampling.draws]
    wanted = {pk for tickets in reused for pk in tickets}
    if design:
        wanted.update(pk for draw in sampling.draws for pk in draw.own)
    if wanted and options.split_by != "hash":
        raise Invalid("Tickets that a design drew go to the test whatever their date or group. Split at random.")

    # Without repeats, another ticket with the same text could be chosen in place of the one that was drawn.
    texts = set() if options.keep_duplicates and not design else {t.fingerprint for t in settled if t.id in wanted}
    offered = [t for t in settled if t.id in wanted or (t.id not in sampling.set_aside and t.fingerprint not in texts)]
    composition = compose(offered, options, replace(past, top_ups={*past.top_ups, *wanted}), alike)
    kept = [
        (ticket, split)
        for ticket, split in composition.chosen
        if (split == TEST if ticket.id in wanted else split == DEV or not design)
    ]
    sample = Sample(composition, len(settled) - len(offered) + len(composition.chosen) - len(kept))
    composition.chosen = kept

    test = {ticket.id: ticket for ticket, split in kept if split == TEST}
    seen = {t.id for t in offered if t.id not in test and past.splits.get(t.fingerprint) == TEST}
    lacking = (
        seen.intersection(tickets) for draw, tickets in zip(sampling.draws, reused, strict=True) if _in(draw, test)
    )
    if dropped := sum(map(len, lacking)):
        sample.caveats.append(
            f"The test lacks {counted(dropped, 'ticket')} of its sample that an earlier design had sought out, "
            "so it is not like real traffic."
        )
    if strays := len(test.keys() & sampling.strays):
        sample.caveats.append(
            f"The labels of {counted(strays, 'test ticket')} were imported for a pool that a design had drawn from, "
            "so nothing says what they are a sample of."
        )
    if design:
        _weigh(sample, design, {pk: design.strata[ticket.key] for pk, ticket in test.items()})
    return sample


def _counted(draw: Draw, settled: set[int], dev_share: float) -> Sequence[int]:
    """As large a part of the reused tickets as the test gets of those that were drawn with them."""
    done = len(settled.intersection(draw.own)) / draw.size if draw.size else 1
    return draw.reused[: round(len(draw.reused) * done * (1 if draw.all_for_test else 1 - dev_share))]


def _in(draw: Draw, test: Mapping[int, Settled]) -> bool:
    return not draw.size or not test.keys().isdisjoint(draw.own)


def _weigh(sample: Sample, design: Design, strata: dict[int, int]) -> None:
    tested, total = Counter(strata.values()), sum(design.populations.values())
    sample.strata = strata
    sample.design = {
        "number": design.number,
        "kind": design.kind,
        "population": total,
        "strata": [
            {"stratum": number, "population": population, "share": population / total, "test": tested[number]}
            for number, population in design.populations.items()
        ],
        "basis": design.basis,
    }
    # A few may be lost to erasure or to dev. Half of what a stratum is dealt still gives a sound interval.
    needed = {number: (min(design.populations[number], FEWEST) + 1) // 2 for number in design.sampled}
    if thin := [number for number, least in needed.items() if tested[number] < least]:
        sample.obstacle = (
            f"Stratum {thin[0]} of design {design.number} has {counted(tested[thin[0]], 'settled ticket')}, and needs "
            f"{needed[thin[0]]} to stand for its share. Finish the round or draw more, or freeze without the design."
        )

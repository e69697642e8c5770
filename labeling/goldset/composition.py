"""Which settled tickets enter a gold set, and in which split."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from labeling.goldset.digest import DEV, TEST
from labeling.settling import MACHINE_MADE
from labeling.stats.sampling import shuffled
from workspace.errors import Invalid
from workspace.text import counted

SPLIT_METHODS = {"hash": "At random", "date": "Newest are the test", "group": "By a group column"}


@dataclass(frozen=True)
class FreezeOptions:
    dev_share: float = 0.3
    split_by: str = "hash"
    group_column: str = ""
    seed: int = 0
    agreed_only: bool = False
    keep_duplicates: bool = False
    fresh_test: bool = False  # leave out the test tickets of sets that were exported or scored

    def __post_init__(self) -> None:
        if not 0 <= self.dev_share < 1:
            raise Invalid("The dev share is at least 0 and less than 1, such as 0.3.")
        if self.split_by not in SPLIT_METHODS:
            raise Invalid(f"A set is split by one of: {', '.join(SPLIT_METHODS)}.")
        if (self.split_by == "group") != bool(self.group_column):
            raise Invalid("Splitting by group takes a group column, and the other methods take none.")


class Settled(NamedTuple):
    id: int
    key: str
    fingerprint: str
    labels: str  # as canonical JSON
    source: str
    several: str  # as canonical JSON
    item: int | None
    created: datetime | None
    columns: dict[str, str]


@dataclass(frozen=True)
class Past:
    """What earlier work has fixed."""

    splits: Mapping[str, str]  # by fingerprint, in sets that were exported or scored
    used: Collection[int]  # the tickets of those sets
    pilots: Collection[int]
    examples: Collection[str]  # fingerprints


@dataclass
class Composition:
    chosen: list[tuple[Settled, str]] = field(default_factory=list)  # with their splits, in order of id
    duplicates: int = 0
    conflicts: int = 0  # identical texts with different labels
    seen_test: int = 0


def compose(tickets: Sequence[Settled], options: FreezeOptions, past: Past) -> Composition:
    composition = Composition()
    copies: dict[str, list[Settled]] = defaultdict(list)
    for ticket in tickets:
        if past.splits.get(ticket.fingerprint) == TEST and (options.fresh_test or ticket.id in past.pilots):
            composition.seen_test += 1
        else:
            copies[ticket.fingerprint].append(ticket)

    fixed = {text: past.splits[text] for text in copies if text in past.splits}
    for text, same in list(copies.items()):
        if text in past.examples or any(ticket.id in past.pilots for ticket in same):
            fixed.setdefault(text, DEV)
        if len(same) > 1 and not options.keep_duplicates:
            if len({ticket.labels for ticket in same}) > 1:
                composition.conflicts += len(copies.pop(text))
            else:
                composition.duplicates += len(same) - 1
                copies[text] = [min(same, key=lambda t: (t.id not in past.used, t.source in MACHINE_MADE, t.key))]

    splits = _split(copies, fixed, options)
    chosen = [(ticket, splits[text]) for text, same in copies.items() for ticket in same]
    composition.chosen = sorted(chosen, key=lambda pair: pair[0].key)
    return composition


def _split(copies: dict[str, list[Settled]], fixed: dict[str, str], options: FreezeOptions) -> dict[str, str]:
    """Fills dev to its share with whole groups of texts. The rest is the test."""
    splits: dict[str, str] = {}
    free: dict[str, list[str]] = {}
    for group in _groups(copies, options.group_column):
        if bound := {fixed[text] for text in group if text in fixed}:
            splits |= {text: fixed.get(text, DEV if DEV in bound else TEST) for text in group}
        else:
            free[min(group)] = group

    order = shuffled(free, options.seed)
    if options.split_by == "date":
        dates = {text: [ticket.created for ticket in copies[text] if ticket.created] for text in order}
        if undated := sum(not known for known in dates.values()):
            raise Invalid(f"The set cannot be split by date: it holds {counted(undated, 'ticket')} without one.")
        order.sort(key=lambda text: min(dates[text]))

    room = options.dev_share * sum(map(len, copies.values()))
    room -= sum(len(copies[text]) for text, split in splits.items() if split == DEV)
    for name in order:
        size = sum(len(copies[text]) for text in free[name])
        fits = size < 2 * room
        if fits or options.split_by == "date":  # By date, nothing after the first misfit may enter dev.
            room -= size
        for text in free[name]:
            splits[text] = DEV if fits else TEST
    return splits


def _groups(copies: dict[str, list[Settled]], column: str) -> list[list[str]]:
    """Texts that must share a split: those linked by a value of the group column."""
    if not column:
        return [[text] for text in copies]
    by_value: dict[str, list[str]] = defaultdict(list)
    for text, same in copies.items():
        for ticket in same:
            if column in ticket.columns:
                by_value[ticket.columns[column]].append(text)
    groups, seen = [], set()
    for start in copies:
        if start not in seen:
            seen.add(start)
            group = [start]
            for text in group:  # The list grows as links are found.
                for ticket in copies[text]:
                    linked = set(by_value.pop(ticket.columns.get(column, ""), [])) - seen
                    seen |= linked
                    group += linked
            groups.append(group)
    return groups

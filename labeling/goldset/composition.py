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
_BOUND = (
    "Earlier sets or pilots have bound some of these tickets to splits that contradict it. "
    "Leave out the test tickets that were exported or scored, or split at random."
)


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
        if self.split_by == "group" and not self.group_column:
            raise Invalid("Choose the group column.")
        if self.split_by != "group" and self.group_column:
            raise Invalid("A group column is only for a split by group.")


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
    top_ups: Collection[int]  # tickets that were drawn for the test alone
    retired: Collection[str]  # fingerprints of test tickets that the set being topped up had left out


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
        unwanted = options.fresh_test or ticket.id in past.pilots or ticket.fingerprint in past.retired
        if past.splits.get(ticket.fingerprint) == TEST and unwanted:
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

    if options.split_by == "date":
        fixed |= dict.fromkeys(_newer_than_the_test(copies, past.splits) - fixed.keys(), TEST)
    splits = _split(copies, fixed, past.top_ups, options)
    chosen = [(ticket, splits[text]) for text, same in copies.items() for ticket in same]
    composition.chosen = sorted(chosen, key=lambda pair: pair[0].key)
    return composition


def _split(
    copies: dict[str, list[Settled]], fixed: dict[str, str], top_ups: Collection[int], options: FreezeOptions
) -> dict[str, str]:
    """Fills dev to its share with whole groups of texts. The rest is the test.

    Top-ups stand outside the share. Counted in, they would push other tickets into dev to make up for them.
    """
    splits: dict[str, str] = {}
    free: dict[str, list[str]] = {}
    for group in _groups(copies, options.group_column):
        if bound := {fixed[text] for text in group if text in fixed}:
            if len(bound) > 1:
                raise Invalid(f"The set cannot be split by “{options.group_column}”. {_BOUND}")
            splits |= dict.fromkeys(group, bound.pop())
        elif top_ups and any(ticket.id in top_ups for text in group for ticket in copies[text]):
            splits |= dict.fromkeys(group, TEST)
        else:
            free[min(group)] = group

    order = shuffled(free, options.seed)
    if options.split_by == "date":
        dates = {text: [ticket.created for ticket in copies[text] if ticket.created] for text in order}
        if undated := sum(not known for known in dates.values()):
            raise Invalid(f"The set cannot be split by date: it holds {counted(undated, 'ticket')} without one.")
        order.sort(key=lambda text: min(dates[text]))

    room = options.dev_share * sum(ticket.id not in top_ups for same in copies.values() for ticket in same)
    room -= sum(len(copies[text]) for text, split in splits.items() if split == DEV)
    for name in order:
        size = sum(len(copies[text]) for text in free[name])
        fits = size < 2 * room
        if fits or options.split_by == "date":  # By date, nothing after the first misfit may enter dev.
            room -= size
        for text in free[name]:
            splits[text] = DEV if fits else TEST
    return splits


def _newer_than_the_test(copies: dict[str, list[Settled]], bound: Mapping[str, str]) -> set[str]:
    """The texts that first appeared after the earliest one that is bound to the test."""
    dates = {text: [ticket.created for ticket in same if ticket.created] for text, same in copies.items()}
    first = {text: min(known) for text, known in dates.items() if known}
    start = min((day for text, day in first.items() if bound.get(text) == TEST), default=None)
    newer = {text for text, day in first.items() if start and day > start}
    if any(bound.get(text) == DEV for text in newer):
        raise Invalid(f"The set cannot be split by date. {_BOUND}")
    return newer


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

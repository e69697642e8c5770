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
# A chain of near-identical texts that is larger than both is a form letter. It is a kind of traffic, which the test
# must hold in its share, so it is not kept together.
_FORM_LETTER_TEXTS, _FORM_LETTER_SHARE = 20, 0.05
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
    design: int | None = None  # whose sample is the test; 0 for none, and by default that of the latest round

    def __post_init__(self) -> None:
        if not 0 <= self.dev_share < 1:
            raise Invalid("The dev share is at least 0 and less than 1, such as 0.3.")
        if self.split_by not in SPLIT_METHODS:
            raise Invalid(f"A set is split by one of: {', '.join(SPLIT_METHODS)}.")
        if self.split_by == "group" and not self.group_column:
            raise Invalid("Choose the group column.")
        if self.split_by != "group" and self.group_column:
            raise Invalid("A group column is only for a split by group.")


Texts = list[str]  # fingerprints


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
    used: Mapping[int, str]  # the tickets of those sets, with their fingerprints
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
    near_identical: dict[str, int] = field(default_factory=dict)


def compose(tickets: Sequence[Settled], options: FreezeOptions, past: Past, alike: Sequence[Texts]) -> Composition:
    """`alike` lists the texts that a chain of near-identical pairs links."""
    composition = Composition()
    copies: dict[str, list[Settled]] = defaultdict(list)
    for ticket in tickets:
        unwanted = options.fresh_test or ticket.id in past.pilots or ticket.fingerprint in past.retired
        if past.splits.get(ticket.fingerprint) == TEST and unwanted:
            composition.seen_test += 1
        else:
            copies[ticket.fingerprint].append(ticket)

    piloted = {ticket.fingerprint for ticket in tickets if ticket.id in past.pilots}
    fixed = dict.fromkeys(copies.keys() & {*past.examples, *piloted}, DEV) | dict(past.splits)
    repeated = {} if options.keep_duplicates else {text: same for text, same in copies.items() if len(same) > 1}
    for text, same in repeated.items():
        if len({ticket.labels for ticket in same}) > 1:
            composition.conflicts += len(copies.pop(text))
        else:
            composition.duplicates += len(same) - 1
            copies[text] = [min(same, key=lambda t: (t.id not in past.used, t.source in MACHINE_MADE, t.key))]

    most = max(_FORM_LETTER_TEXTS, _FORM_LETTER_SHARE * len(copies))
    chains = [texts for texts in alike if len(texts) <= most]
    if options.split_by == "date":
        fixed |= dict.fromkeys(_newer_than_the_test(copies, past.splits, chains) - fixed.keys(), TEST)
    splits = _split(copies, fixed, past.top_ups, chains, options)
    chosen = [(ticket, splits[text]) for text, same in copies.items() for ticket in same]
    composition.chosen = sorted(chosen, key=lambda pair: pair[0].key)

    counts = composition.near_identical = {"together": 0, "apart": 0, "form_letters": 0}
    for texts in alike:
        where = [splits.get(text) or past.splits[text] for text in texts if text in splits or text in past.splits]
        if len(where) > 1:
            kind = "form_letters" if len(texts) > most else "apart" if len(set(where)) > 1 else "together"
            counts[kind] += sum(len(copies.get(text, ())) for text in texts)
    return composition


def _split(
    copies: dict[str, list[Settled]],
    fixed: dict[str, str],
    top_ups: Collection[int],
    chains: Sequence[Texts],
    options: FreezeOptions,
) -> dict[str, str]:
    """Fills dev to its share with whole groups of texts. The rest is the test.

    Top-ups stand outside the share. Counted in, they would push other tickets into dev to make up for them.
    """
    by_column = _sharing_a_value(copies, options.group_column)
    for group in _joined(by_column):
        if bound := {fixed[text] for text in group if text in fixed}:
            if len(bound) > 1:
                raise Invalid(f"The set cannot be split by “{options.group_column}”. {_BOUND}")
            fixed |= dict.fromkeys(group, bound.pop())

    groups = _joined([*by_column, *chains])
    grouped = {text for group in groups for text in group}
    splits: dict[str, str] = {}
    free: dict[str, Texts] = {}
    topping = {text for text, same in copies.items() for ticket in same if ticket.id in top_ups}
    for text in copies.keys() - grouped:  # Most texts stand alone, and nothing binds them.
        if text in fixed or text in topping:
            groups.append([text])
        else:
            free[text] = [text]
    for group in groups:
        present = [text for text in group if text in copies]
        if bound := {fixed[text] for text in group if text in fixed}:
            # Where earlier work has parted near-identical texts, one more in the test could only flatter a candidate.
            splits |= {text: fixed.get(text, DEV if DEV in bound else TEST) for text in present}
        elif not topping.isdisjoint(present):
            splits |= dict.fromkeys(present, TEST)
        elif present:
            free[min(present)] = present

    order = shuffled(free, options.seed)
    if options.split_by == "date":
        dates = _first_dates(copies)
        if undated := sum(text not in dates for group in free.values() for text in group):
            raise Invalid(f"The set cannot be split by date: it holds {counted(undated, 'ticket')} without one.")
        order.sort(key=lambda name: min(dates[text] for text in free[name]))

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


def _first_dates(copies: dict[str, list[Settled]]) -> dict[str, datetime]:
    dates = {text: [ticket.created for ticket in same if ticket.created] for text, same in copies.items()}
    return {text: min(known) for text, known in dates.items() if known}


def _newer_than_the_test(
    copies: dict[str, list[Settled]], bound: Mapping[str, str], chains: Sequence[Texts]
) -> set[str]:
    """The texts that first appeared, in any wording, after the earliest one that is bound to the test."""
    first = _first_dates(copies)
    start = min((day for text, day in first.items() if bound.get(text) == TEST), default=None)
    for texts in chains:
        if dated := [text for text in texts if text in first]:
            first |= dict.fromkeys(dated, min(first[text] for text in dated))
    newer = {text for text, day in first.items() if start and day > start}
    if any(bound.get(text) == DEV for text in newer):
        raise Invalid(f"The set cannot be split by date. {_BOUND}")
    return newer


def _sharing_a_value(copies: dict[str, list[Settled]], column: str) -> list[Texts]:
    by_value: dict[str, Texts] = defaultdict(list)
    for text, same in copies.items() if column else ():
        for ticket in same:
            if column in ticket.columns:
                by_value[ticket.columns[column]].append(text)
    return list(by_value.values())


def _joined(groups: Sequence[Texts]) -> list[Texts]:
    """Merges the groups that have a text in common."""
    holding: dict[str, list[int]] = defaultdict(list)
    for number, group in enumerate(groups):
        for text in group:
            holding[text].append(number)
    waiting, joined = dict(enumerate(groups)), []
    while waiting:
        texts = list(waiting.popitem()[1])
        for text in texts:  # The list grows as links are found.
            for number in holding.pop(text, ()):
                texts += waiting.pop(number, ())
        joined.append(list(dict.fromkeys(texts)))
    return joined

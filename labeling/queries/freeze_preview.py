"""What freezing now would give: shown as the preview, and carried out by the job."""

from collections import Counter
from collections.abc import Collection
from dataclasses import asdict, dataclass
from functools import lru_cache
from sys import intern
from typing import Any

import orjson

from labeling.goldset.composition import Composition, FreezeOptions, Past, Settled
from labeling.goldset.digest import DEV, SPLITS, TEST
from labeling.goldset.sampled import Sample, Sampling, compose_sample
from labeling.models import CardVersion, GoldTicket, Item, Round
from labeling.queries.cards import current_card
from labeling.queries.erased import FREEZABLE, erased_counts, erased_fingerprint
from labeling.queries.examples import texts_on_the_card
from labeling.queries.near_identical import near_identical_texts
from labeling.queries.sampling import read_sampling
from labeling.queries.tickets import RELEASED, sliced_columns
from labeling.settling import DISPUTED, SETTLED
from workspace import sql
from workspace.errors import Invalid
from workspace.models import Project
from workspace.text import counted

_VALUES_COUNTED = 30


@dataclass(frozen=True)
class Preview:
    card: CardVersion
    options: FreezeOptions
    sample: Sample
    open_disputes: int
    facts: dict[str, Any]

    @property
    def composition(self) -> Composition:
        return self.sample.composition

    @property
    def obstacle(self) -> str:
        """Why the set cannot be frozen as it stands, if it cannot."""
        conflicts = self.composition.conflicts
        if self.open_disputes and not self.options.agreed_only:
            return (
                f"{counted(self.open_disputes, 'dispute')} must be decided first. Leaving disputes out "
                "drops the hard tickets, so no candidate can pass on such a set."
            )
        if conflicts and not self.options.agreed_only:
            return (
                f"{conflicts:,} tickets share a text but have different labels, which is a dispute. "
                "Decide them, or keep repeated texts if they are real traffic."
            )
        if self.composition.seen_test and not self.facts[TEST]:
            return "Every settled test ticket has been seen. Label fresh tickets first."
        if self.sample.obstacle:
            return self.sample.obstacle
        tested = (ticket for ticket, split in self.composition.chosen if split == TEST)
        # An erased ticket stays in every later test, and is none by itself.
        if self.sample.outside and all(each.fingerprint == erased_fingerprint(each.key) for each in tested):
            return "The tickets that a design drew are no random sample. Freeze with that design, or start a round."
        if not self.composition.chosen:
            return "No settled ticket is left to freeze. Start a round, or import labels."
        return "" if self.facts[TEST] else "Every ticket would be in dev. Lower the dev share, or label more tickets."


@dataclass(frozen=True)
class Standing:
    """What a freeze reads of one moment. The slow work on it needs no lock."""

    card: CardVersion
    options: FreezeOptions
    slice_columns: list[str]
    settled: list[Settled]
    past: Past
    sampling: Sampling
    tickets: int
    disputes: int
    being_labeled: int
    being_relabeled: int
    erased: int  # left out: erasing disputes makes a set easier than real traffic


def read_standing(project: Project, options: FreezeOptions) -> Standing:
    version = current_card(project)
    if options.group_column and not project.columns.filter(name=options.group_column).exists():
        raise Invalid(f"The tickets have no column “{options.group_column}”.")
    options, sampling = read_sampling(project, options)
    slice_columns = sliced_columns(project)
    being_labeled = Item.objects.filter(project=project, open=True)
    erased_kept, erased_left_out = erased_counts(project)
    return Standing(
        card=version,
        options=options,
        slice_columns=slice_columns,
        settled=_settled(project, options, {*slice_columns, options.group_column}),
        past=_past(project),
        erased=erased_left_out,
        sampling=sampling,
        tickets=project.tickets.count() + erased_kept,
        disputes=project.results.filter(status__in=DISPUTED).count(),
        being_labeled=being_labeled.exclude(ticket__result__status__in=SETTLED + DISPUTED).count(),
        being_relabeled=being_labeled.filter(ticket__result__status__in=SETTLED).count(),
    )


def preview_freeze(standing: Standing) -> Preview:
    version, options, disputes = standing.card, standing.options, standing.disputes
    texts = {ticket.fingerprint: ticket.id for ticket in standing.settled}
    alike = near_identical_texts({text: ticket for ticket, text in standing.past.used.items()} | texts)
    sample = compose_sample(standing.settled, options, standing.past, alike, standing.sampling)
    composition = sample.composition

    labels = {q.key: {key: dict.fromkeys(SPLITS, 0) for key in q.titles} for q in version.card.questions}
    for (given, split), count in Counter((t.labels, split) for t, split in composition.chosen).items():
        for question, label in orjson.loads(given).items():
            labels[question][label][split] += count
    splits = Counter(split for _, split in composition.chosen)
    facts = {
        TEST: splits[TEST],
        DEV: splits[DEV],
        "options": asdict(options),
        "being_relabeled": standing.being_relabeled,
        "slice_columns": standing.slice_columns,
        "slices": _slice_counts(composition, standing.slice_columns),
        "near_identical": composition.near_identical,
        "labels": labels,
        "sources": dict(Counter(ticket.source for ticket, _ in composition.chosen)),
        "left_out": {
            "disputes": disputes + composition.conflicts,
            "duplicates": composition.duplicates,
            "seen_test": composition.seen_test,
            **({"erased": standing.erased} if standing.erased else {}),
            "being_labeled": standing.being_labeled,
            "unlabeled": standing.tickets - len(standing.settled) - disputes - standing.being_labeled,
        },
    }
    of_designs = {"design": sample.design, "caveats": sample.caveats, "outside_sample": sample.outside}
    facts |= {name: fact for name, fact in of_designs.items() if fact}
    return Preview(version, options, sample, disputes, facts)


def _slice_counts(composition: Composition, columns: list[str]) -> list[dict[str, Any]]:
    """For the commonest values of each column."""
    rows = []
    for column in columns:
        counts = Counter((ticket.columns.get(column, ""), split) for ticket, split in composition.chosen)
        totals = Counter({value: counts[value, TEST] + counts[value, DEV] for value, _ in counts})
        for value, _ in totals.most_common(_VALUES_COUNTED):
            rows.append({"slice": f"{column}={value}", TEST: counts[value, TEST], DEV: counts[value, DEV]})
    return rows


def _settled(project: Project, options: FreezeOptions, columns: set[str]) -> list[Settled]:
    """Tickets share whatever they have in common, which is most of their memory."""

    @lru_cache(4096)
    def cells(stored: str) -> dict[str, str]:
        return {name: intern(value) for name, value in orjson.loads(stored).items() if name in columns}

    results = project.results.filter(FREEZABLE, status__in=SETTLED)
    fields = ("ticket", "ticket__key", "ticket__fingerprint", "labels", "status", "several", "item", "ticket__columns")
    dates = dict(results.values_list("ticket", "ticket__created")) if options.split_by == "date" else {}
    return [
        Settled(pk, key, text, intern(labels), intern(source), intern(several), item, dates.get(pk), cells(stored))
        for pk, key, text, labels, source, several, item, stored in sql.raw_rows(results.values_list(*fields))
    ]


def _past(project: Project) -> Past:
    used = GoldTicket.objects.filter(gold_set__in=project.gold_sets.filter(used_at__isnull=False))
    rows = sql.raw_rows(used.values_list("ticket", "fingerprint", "split"))
    splits = {text: split for _, text, split in rows}
    return Past(
        splits=splits,
        used={ticket: text for ticket, text, _ in rows},
        pilots=_drawn_into(project, Round.Kind.PILOT),
        examples=texts_on_the_card(project),
        top_ups=_drawn_into(project, Round.Kind.TOP_UP),
        retired=_retired(project, splits),
    )


def _drawn_into(project: Project, kind: Round.Kind) -> set[int]:
    items = Item.objects.filter(round__project=project, round__kind=kind)
    return set(items.exclude(RELEASED).values_list("ticket", flat=True))


def _retired(project: Project, bound: Collection[str]) -> set[str]:
    """A top-up of a fresh test must not bring back the older test, and with it that test's attempts and hindsight."""
    latest = project.gold_sets.order_by("number").last()
    if latest is None or not latest.facts["left_out"]["seen_test"]:
        return set()
    if not project.rounds.filter(kind=Round.Kind.TOP_UP, started_at__gt=latest.frozen_at).exists():
        return set()
    return set(bound) - set(latest.tickets.values_list("fingerprint", flat=True))


def usual_options(project: Project) -> FreezeOptions:
    """The latest version's way of splitting. What it left out was a choice for that version alone."""
    latest = project.gold_sets.order_by("number").last()
    once = {"agreed_only": False, "fresh_test": False, "design": None}
    return FreezeOptions(**latest.facts["options"] | once if latest else {})

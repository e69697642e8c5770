"""What freezing now would give: shown as the preview, and carried out by the job."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import orjson

from labeling.goldset.composition import Composition, FreezeOptions, Past, Settled, compose
from labeling.goldset.digest import DEV, SPLITS, TEST
from labeling.models import CardVersion, GoldTicket, Item, Round
from labeling.queries.cards import current_card
from labeling.queries.tickets import BEING_LABELED
from labeling.settling import DISPUTED, SETTLED
from labeling.texts import example_fingerprints
from workspace import sql
from workspace.errors import Invalid
from workspace.models import Project
from workspace.text import counted

_VALUES_COUNTED = 30


@dataclass(frozen=True)
class Preview:
    card: CardVersion
    options: FreezeOptions
    composition: Composition
    open_disputes: int
    facts: dict[str, Any]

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
        if not self.composition.chosen:
            return "No settled ticket is left to freeze. Start a round, or import labels."
        return "" if self.facts[TEST] else "Every ticket would be in dev. Lower the dev share, or label more tickets."


def preview_freeze(project: Project, options: FreezeOptions) -> Preview:
    version = current_card(project)
    if options.group_column and not project.columns.filter(name=options.group_column).exists():
        raise Invalid(f"The tickets have no column “{options.group_column}”.")
    slice_columns = list(project.columns.filter(sliced=True).values_list("name", flat=True))
    settled = _settled(project, options, bool(slice_columns or options.group_column))
    composition = compose(settled, options, _past(project, version))
    disputes = project.results.filter(status__in=DISPUTED).count()
    being_labeled = project.tickets.filter(BEING_LABELED).exclude(result__status__in=SETTLED + DISPUTED).count()

    labels = {q.key: {key: dict.fromkeys(SPLITS, 0) for key in q.titles} for q in version.card.questions}
    for (given, split), count in Counter((t.labels, split) for t, split in composition.chosen).items():
        for question, label in orjson.loads(given).items():
            labels[question][label][split] += count
    splits = Counter(split for _, split in composition.chosen)
    facts = {
        TEST: splits[TEST],
        DEV: splits[DEV],
        "slice_columns": slice_columns,
        "slices": _slice_counts(composition, slice_columns),
        "labels": labels,
        "sources": dict(Counter(ticket.source for ticket, _ in composition.chosen)),
        "left_out": {
            "disputes": disputes + composition.conflicts,
            "duplicates": composition.duplicates,
            "seen_test": composition.seen_test,
            "being_labeled": being_labeled,
            "unlabeled": project.tickets.count() - len(settled) - disputes - being_labeled,
        },
    }
    return Preview(version, options, composition, disputes, facts)


def _slice_counts(composition: Composition, columns: list[str]) -> list[dict[str, Any]]:
    """For the commonest values of each column."""
    rows = []
    for column in columns:
        counts = Counter((ticket.columns.get(column, ""), split) for ticket, split in composition.chosen)
        totals = Counter({value: counts[value, TEST] + counts[value, DEV] for value, _ in counts})
        for value, _ in totals.most_common(_VALUES_COUNTED):
            rows.append({"slice": f"{column}={value}", TEST: counts[value, TEST], DEV: counts[value, DEV]})
    return rows


def _settled(project: Project, options: FreezeOptions, with_columns: bool) -> list[Settled]:
    results = project.results.filter(status__in=SETTLED)
    fields = ("ticket", "ticket__key", "ticket__fingerprint", "labels", "status", "several", "item")
    dates = dict(results.values_list("ticket", "ticket__created")) if options.split_by == "date" else {}
    return [
        Settled._make((*row[:-1], dates.get(row[0]), orjson.loads(row[-1]) if with_columns else {}))
        for row in sql.raw_rows(results.values_list(*fields, "ticket__columns"))
    ]


def _past(project: Project, version: CardVersion) -> Past:
    used = GoldTicket.objects.filter(gold_set__in=project.gold_sets.filter(used_at__isnull=False))
    rows = sql.raw_rows(used.values_list("ticket", "fingerprint", "split"))
    pilots = Item.objects.filter(round__project=project, round__kind=Round.Kind.PILOT)
    return Past(
        splits={text: split for _, text, split in rows},
        used={ticket for ticket, _, _ in rows},
        pilots=set(pilots.exclude(open=False, closed_at=None).values_list("ticket", flat=True)),
        examples=example_fingerprints(version.card),
    )

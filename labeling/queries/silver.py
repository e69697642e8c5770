"""How much of what rules or a model labeled holds up against people's blind labels."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import orjson
from django.db.models import Count, Exists, OuterRef, QuerySet

from labeling.card import Card, Question, spelling
from labeling.models import Item, Result, Round, SilverLabel
from labeling.queries.cards import card_history, current_card
from labeling.settling import DISPUTED, MACHINE_MADE, Status, Vote
from labeling.stats.shares import share
from workspace import sql
from workspace.errors import Invalid
from workspace.models import Project

_VALUES_LISTED = 20
_REFERENCE = ("labels", "decision__replaced", "decision__card")

Json = dict[str, Any]


@dataclass(frozen=True)
class Silver:
    """Either a hidden column, or the final labels that were imported from one source."""

    column: str = ""
    source: str = ""
    mapping: Mapping[str, str] = field(default_factory=dict)  # from a column's values to labels

    @property
    def title(self) -> str:
        return f"Column “{self.column}”" if self.column else Status(self.source).title


def measurable(project: Project) -> list[Silver]:
    kept = SilverLabel.objects.filter(card__project=project)
    imported = [Silver(source=source.value) for source in MACHINE_MADE if kept.filter(source=source).exists()]
    return imported + [Silver(column.name) for column in project.columns.filter(shown=False)]


def silver_report(project: Project, silver: Silver, question_key: str = "") -> Json:
    """Counts settled tickets only, so it tells a lead nothing about one that they may yet label or decide."""
    if Silver(silver.column, silver.source) not in measurable(project):
        raise Invalid(_why_not(project, silver))
    card = current_card(project).card
    question = card.question(question_key or card.questions[0].key)
    known = _spellings(card, question, silver.mapping) if silver.column else {spelling(k): k for k in question.titles}
    pairs: Counter[tuple[str, str]] = Counter()
    unmatched: Counter[str] = Counter()
    for value, blind, count in _compared(project, silver, question):
        if label := known.get(spelling(value)):
            pairs[label, blind] += count
        else:
            unmatched[value.strip()] += count
    empty = unmatched.pop("", 0)
    return {
        "question": question.key,
        "held": share(sum(count for (label, blind), count in pairs.items() if label == blind), pairs.total()),
        "labels": _by_label(question, pairs),
        "empty": empty,
        "unmatched": unmatched.total(),
        "unmatched_values": [{"value": v, "tickets": n} for v, n in unmatched.most_common(_VALUES_LISTED)],
        "being_labeled": Item.objects.filter(project=project, open=True).count(),
        "disputes": project.results.filter(status__in=DISPUTED).count(),
    }


def _why_not(project: Project, silver: Silver) -> str:
    if not silver.column:
        return f"No final labels were imported with the source “{silver.source}”."
    if project.columns.filter(name=silver.column).exists():
        return f"Labelers are shown the column “{silver.column}”, so their labels are not blind to it."
    hidden = ", ".join(each.column for each in measurable(project) if each.column) or "none"
    return f"The tickets have no column “{silver.column}”. Their hidden columns: {hidden}."


def _spellings(card: Card, question: Question, mapping: Mapping[str, str]) -> dict[str, str]:
    known = card.spellings(question)
    if unknown := [label for label in mapping.values() if spelling(label) not in known]:
        raise Invalid(f"“{unknown[0]}” is not a label of “{question.key}”.")
    return known | {spelling(value): known[spelling(label)] for value, label in mapping.items()}


def blind_results(project: Project) -> QuerySet[Result]:
    """Nobody knows what imported raters saw. A challenge or a stratified round is no plain sample of the tickets."""
    drawn = project.rounds.filter(number__gt=0, pool=None).exclude(kind=Round.Kind.CHALLENGE)
    return project.results.filter(
        Exists(Item.objects.filter(ticket=OuterRef("ticket"), round__in=drawn, closed_at__isnull=False)),
        status__in=[Status.AGREED, Status.ADJUDICATED],
        item__round__number__gt=0,
    )


def _compared(project: Project, silver: Silver, question: Question) -> Iterator[tuple[str, str, int]]:
    """Each silver value with a blind label and a count of tickets, in terms of the current card."""
    history, reopened = card_history(project), Item.objects.filter(ticket=OuterRef("ticket"), open=True)
    results = blind_results(project).filter(~Exists(reopened))

    @cache
    def label(labels: str, card: int) -> str:
        return history.translate(Vote({}, orjson.loads(labels)), card).labels.get(question.key, "")

    if silver.column:
        rows = sql.raw_rows(results.values_list(*_REFERENCE, "ticket__columns"))
        counts = Counter((*row[:-1], orjson.loads(row[-1]).get(silver.column, "")) for row in rows)
    else:
        kept = SilverLabel.objects.filter(source=silver.source, question=question.key, ticket__result__in=results)
        fields = (*(f"ticket__result__{name}" for name in _REFERENCE), "label", "card")
        counts = Counter()
        for *reference, given, card, count in sql.raw_rows(kept.values_list(*fields).annotate(Count("pk"))):
            counts[*reference, label(orjson.dumps({question.key: given}).decode(), card)] += count
    for (labels, replaced, card, value), count in counts.items():
        if blind := label(replaced, card) if replaced else label(labels, history.latest.id):
            yield value, blind, count


def _by_label(question: Question, pairs: Counter[tuple[str, str]]) -> list[Json]:
    """Those that lost the most tickets come first."""
    became: dict[str, Counter[str]] = defaultdict(Counter)
    support: Counter[str] = Counter()
    for (label, blind), count in sorted(pairs.items()):
        became[label][blind] += count
        support[blind] += count
    rows: list[Json] = [
        {
            "label": key,
            "title": title,
            "held": share(pairs[key, key], became[key].total()),
            "found": share(pairs[key, key], support[key]),
            "instead": [
                {"label": other, "title": question.titles[other], "tickets": count}
                for other, count in became[key].most_common()
                if other != key
            ],
        }
        for key, title in question.titles.items()
        if became[key] or support[key]
    ]
    return sorted(rows, key=lambda row: row["held"]["numerator"] - row["held"]["denominator"])

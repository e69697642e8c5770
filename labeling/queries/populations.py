"""The tickets that a round is drawn from."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any, Self

from django.db.models import Exists, Min, OuterRef, Q, QuerySet

from labeling.goldset.digest import TEST
from labeling.models import GoldSet, Item, Reuse, Round, Ticket
from labeling.queries.cards import affected_tickets
from labeling.queries.pools import drawable
from labeling.queries.tickets import containing, created_between, having, in_need_of_labels
from workspace.models import Project, User


@dataclass(frozen=True)
class Population:
    """Narrows the tickets that a round is drawn from."""

    first_day: date | None = None
    last_day: date | None = None
    words: str = ""
    column: str = ""
    value: str = ""
    affected_by: int | None = None  # a card version: label again what its changes may have changed

    def as_filter(self) -> dict[str, Any]:
        """As a round's design records it."""
        return {name: value for name, value in asdict(self).items() if value}

    @classmethod
    def from_filter(cls, stored: dict[str, Any]) -> Self:
        days: dict[str, Any] = {name: date.fromisoformat(stored[name]) for name in stored if name.endswith("_day")}
        return cls(**stored | days)

    @property
    def condition(self) -> Q:
        with_value = having("columns", self.column, self.value) if self.column else Q()
        return with_value & created_between(self.first_day, self.last_day) & containing(self.words)


@dataclass(frozen=True)
class Origin:
    """Where a gold set's test tickets came from."""

    filters: list[dict[str, Any]]  # a ticket must match one; none if any were drawn from all tickets, or imported
    unlabeled: QuerySet[Ticket]  # more of the same, which would be new to the set
    agents_only: bool
    choosers: set[User]  # they filtered by a hidden column, so they know its value


def tickets_in(project: Project, population: Population, pilot: bool) -> QuerySet[Ticket]:
    if population.affected_by is None:
        return (in_need_of_labels if pilot else drawable)(project).filter(population.condition)
    return affected_tickets(project, population.affected_by).filter(population.condition)


def origin_of(gold: GoldSet) -> Origin:
    project, options, test = gold.project, gold.facts["options"], gold.tickets.filter(split=TEST)
    samples = project.rounds.filter(kind__in=[Round.Kind.SAMPLE, Round.Kind.TOP_UP], pool=None)
    samples = samples.select_related("started_by")
    labeled = Item.objects.filter(closed_at__isnull=False)
    supplied = Exists(labeled.filter(round=OuterRef("pk"), ticket__in=test.values("ticket")))
    rounds = [each for each in samples.filter(supplied) if each.is_a_sample]
    filters = [one for each in rounds for one in _filters(each)]
    drawn = Q(ticket__in=labeled.filter(round__in=rounds).values("ticket"))
    if (
        {} in filters
        or test.exclude(drawn | Q(ticket__in=Reuse.objects.filter(round__in=rounds).values("ticket"))).exists()
    ):
        filters = []
    filters = [one for position, one in enumerate(filters) if one not in filters[:position]]

    matching = Q(*(Population.from_filter(one).condition for one in filters), _connector=Q.OR)
    unlabeled = drawable(project).filter(matching)
    if not options["keep_duplicates"]:
        unlabeled = unlabeled.exclude(Exists(gold.tickets.filter(fingerprint=OuterRef("fingerprint"))))
    if options["split_by"] == "date" and (first := test.aggregate(first=Min("ticket__created"))["first"]):
        unlabeled = unlabeled.filter(created__gte=first)

    hidden = set(project.columns.filter(shown=False).values_list("name", flat=True))
    by_hidden = [one for one in filters if one.get("column") in hidden]
    choosers = {each.started_by for each in samples if each.started_by and each.design.get("filter") in by_hidden}
    return Origin(filters, unlabeled, any(each.agents_only for each in rounds), choosers)


def told_filter(chosen: dict[str, Any], shown: Collection[str]) -> dict[str, Any]:
    """For someone who may yet label what it chose: a hidden column's value could be a model's answer."""
    if "column" not in chosen or chosen["column"] in shown:
        return chosen
    return {name: value for name, value in chosen.items() if name not in ("column", "value")} | {"hidden_column": True}


def _filters(drawn: Round) -> list[dict[str, Any]]:
    return (drawn.design["filters"] or [{}]) if drawn.kind == Round.Kind.TOP_UP else [drawn.design["filter"]]

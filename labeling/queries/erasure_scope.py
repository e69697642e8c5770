"""Which tickets an erasure takes, and which of their columns' values go with them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import orjson
from django.db.models import Q

from labeling.card import spelling
from labeling.models import CardDraft, Ticket
from labeling.texts import example_fingerprints
from labeling.traces import LEFT, Traces
from workspace import sql
from workspace.errors import Invalid, Problem
from workspace.models import Project

MOST_AT_ONCE = 20_000

_ABOUT_A_PERSON = re.compile(r"requester|reporter|customer|contact|author|user|name|mail|phone|address", re.IGNORECASE)
# A time stays, as the ticket's date does: a plan may order a thread's messages by it.
_MOMENT = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}[T ,]+\d\d?:\d\d[\d:.+ -]*[A-Z]{0,3}")
_SAMPLE = 1_000


@dataclass(frozen=True)
class Wanted:
    """Ids, or with a column its values, in any letter case."""

    values: Sequence[str]
    column: str = ""
    identical: bool = False  # and the tickets with the same text as one of those


def tickets_to_erase(project: Project, wanted: Wanted) -> list[int]:
    """Refuses an id or value that finds nothing: a slip of the hand would otherwise leave someone's tickets in."""
    values = list(dict.fromkeys(filter(None, map(str.strip, wanted.values))))
    if not values:
        raise Invalid("Give the ids of the tickets, or a column and its value.")
    _check_size(values)
    found = _with_values(project, wanted.column, values) if wanted.column else _with_ids(project, values)
    if missing := [Problem(f"“{value}”") for value in values if not found.get(value)]:
        what = f"as its “{wanted.column}”" if wanted.column else "as its id"
        raise Invalid(f"No ticket has this {what}. Check the spelling. Nothing was erased.", missing)
    ids = {pk for each in found.values() for pk in each}
    _check_size(ids)
    tickets = project.tickets.filter(pk__in=ids)
    if wanted.identical:
        tickets = project.tickets.filter(fingerprint__in=tickets.values("fingerprint"))
    chosen = sorted(tickets.values_list("pk", flat=True))
    _check_size(chosen)
    return chosen


def _check_size(tickets: Collection[object]) -> None:
    if len(tickets) > MOST_AT_ONCE:
        raise Invalid(f"At most {MOST_AT_ONCE:,} tickets are erased at once. Erase them in parts.")


def _with_ids(project: Project, keys: list[str]) -> dict[str, list[int]]:
    """One that is erased already is known, so that an erasure can be repeated."""
    known = project.tickets.all() | Ticket.with_staged.filter(project=project, erased__isnull=False)
    return {key: [pk] for key, pk in known.filter(key__in=keys).values_list("key", "pk")}


def _with_values(project: Project, column: str, values: list[str]) -> dict[str, list[int]]:
    (name,) = known_columns(project, [column])
    found: dict[str, list[int]] = {spelling(value): [] for value in values}
    for pk, cells in _cells(project):
        if (tickets := found.get(spelling(cells.get(name, "")))) is not None:
            tickets.append(pk)
    return {value: found[spelling(value)] for value in values}


def known_columns(project: Project, names: Collection[str]) -> list[str]:
    """As the project spells them."""
    known = {spelling(name): name for name in project.columns.values_list("name", flat=True)}
    for name in names:
        if spelling(name) not in known:
            raise Invalid(f"The tickets have no column “{name}”. They have: {', '.join(known.values()) or 'none'}.")
    return [known[spelling(name)] for name in names]


def _cells(project: Project) -> Iterator[tuple[int, dict[str, str]]]:
    return ((pk, orjson.loads(cells)) for pk, cells in sql.raw_rows(project.tickets.values_list("pk", "columns")))


def _may_go(value: str) -> bool:
    return bool(value) and not _MOMENT.fullmatch(value)


def likely_personal(project: Project) -> list[str]:
    """The columns that are named after a person, hold addresses, or have a value for every few tickets."""
    sample = list(project.tickets.order_by("-pk").values_list("columns", flat=True)[:_SAMPLE])
    values: dict[str, set[str]] = defaultdict(set)
    for cells in sample:
        for name, value in cells.items():
            if _may_go(value):
                values[name].add(value)
    many = max(10, len(sample) // 10)
    return [
        name
        for name in project.columns.values_list("name", flat=True)
        if _ABOUT_A_PERSON.search(name) or len(values[name]) > many or any("@" in value for value in values[name])
    ]


class Scope:
    """A value that no other ticket has is renamed everywhere. A personal one leaves these tickets in any case."""

    def __init__(self, project: Project, ids: Collection[int], personal: Collection[str], number: int) -> None:
        self.project, self.personal, self.number = project, personal, number
        self.tickets = list(project.tickets.filter(pk__in=ids).order_by("pk"))
        self.ids = {ticket.pk for ticket in self.tickets}
        gone = dict.fromkeys(cell for ticket in self.tickets for cell in ticket.columns.items() if _may_go(cell[1]))
        sought = {value for name, value in gone if name in personal}
        for pk, cells in _cells(project) if gone else ():
            if pk not in self.ids:
                for cell in cells.items():
                    gone.pop(cell, None)
                    sought.discard(cell[1])
        self.renamed = {cell: f"(erased {number}.{n})" for n, cell in enumerate(gone, 1)}
        self.cards = [each.card for each in (*project.cards.all(), *CardDraft.objects.filter(project=project))]
        labels = {word for card in self.cards for question in card.questions for word in card.spellings(question)}
        texts = [(ticket.subject, ticket.text) for ticket in self.tickets]
        distinct = [value for value in sought if spelling(value) not in labels]
        self.traces = Traces(texts, self.renamed, distinct, self._examples_of_others())

    def _examples_of_others(self) -> set[str]:
        examples = {text for card in self.cards for text in example_fingerprints(card)}
        quoted = self.project.tickets.filter(Q(fingerprint__in=examples) | Q(body_fingerprint__in=examples))
        rows = quoted.values_list("pk", "fingerprint", "body_fingerprint")
        return {text for pk, *texts in rows if pk not in self.ids for text in texts if text}

    def cells_left(self, ticket: int, cells: dict[str, str]) -> dict[str, str]:
        """Of a ticket that is erased now or was before."""
        leaving = self.personal if ticket in self.ids else ()
        return {
            name: self.renamed.get((name, value)) or (LEFT if name in leaving and _may_go(value) else value)
            for name, value in cells.items()
        }

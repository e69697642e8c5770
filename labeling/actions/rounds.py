"""Starting, pausing and closing rounds."""

import secrets
from dataclasses import asdict, dataclass
from datetime import date

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from labeling.actions.exposure import expose
from labeling.actions.leases import held_in
from labeling.models import Assignment, Item, Labeler, Round, Ticket
from labeling.queries.cards import affected_tickets, current_card
from labeling.queries.tickets import containing, created_between, having, in_need_of_labels
from labeling.results import close_items
from labeling.stats.sampling import shuffled
from labeling.texts import example_fingerprints
from workspace import sql
from workspace.access import LABELERS, LEADS, Actor, account, audit, writing
from workspace.errors import Conflict, Invalid, NotFound
from workspace.models import Project, Role

MAX_OVERLAP = 100
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Population:
    """Narrows the tickets that a round is drawn from."""

    first_day: date | None = None
    last_day: date | None = None
    words: str = ""
    column: str = ""
    value: str = ""
    affected_by: int | None = None  # a card version: label again what its changes may have changed


def start_round(
    actor: Actor,
    project: Project,
    *,
    size: int | None = None,
    overlap: int = 2,
    seed: int | None = None,
    population: Population | None = None,
    pilot: bool = False,
    agents_only: bool = False,
) -> Round:
    """Draws a simple random sample, or takes the whole population. In a pilot everyone labels every ticket."""
    population = population or Population()
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    with writing(actor, project, LEADS):
        current = current_card(project)
        if pilot:
            roles = [Role.AGENT] if agents_only else LABELERS
            overlap = project.members.filter(active=True, role__in=roles).count()
            if overlap < 2:
                raise Invalid("A pilot needs at least two people who label. Add members first.")
        if not 1 <= overlap <= MAX_OVERLAP or not 0 <= seed <= MAX_SEED or (size is not None and size < 1):
            raise Invalid(
                f"A round needs a size from 1, an overlap of 1 to {MAX_OVERLAP} and a seed of 0 to {MAX_SEED}."
            )
        on_the_card = example_fingerprints(current.card)
        rows = sql.raw_rows(_tickets(project, population).values_list("key", "pk", "fingerprint"))
        pool = {key: pk for key, pk, text in rows if text not in on_the_card}
        if not pool:
            raise Conflict("No ticket is left to draw. Import tickets, or widen the choice.")
        drawn = shuffled(pool, seed)[:size]
        chosen = {name: value for name, value in asdict(population).items() if value}
        new = project.rounds.create(
            number=(project.rounds.aggregate(last=Max("number"))["last"] or 0) + 1,
            kind=Round.Kind.PILOT if pilot else Round.Kind.SAMPLE,
            card=current,
            overlap=overlap,
            size=len(drawn),
            design={"method": "simple random sample", "population": len(pool), "seed": seed, "filter": chosen},
            agents_only=agents_only,
            started_by=account(actor),
        )
        columns = ("project_id", "round_id", "ticket_id", "slots", "free", "open")
        sql.insert_rows(Item, columns, ((project.pk, new.pk, pool[key], overlap, overlap, True) for key in drawn))
        sql.refresh_statistics(len(drawn), Item)
        if project.columns.filter(name=population.column, shown=False).exists():
            # Whoever chose by a hidden column knows its value for every ticket in the round.
            expose(actor, project, Ticket.objects.filter(items__round=new))
        audit(actor, project, "started a round", round=new.number, size=new.size, overlap=overlap, seed=seed)
    return new


def _tickets(project: Project, population: Population) -> QuerySet[Ticket]:
    if population.affected_by is None:
        tickets = in_need_of_labels(project)
    else:
        tickets = affected_tickets(project, population.affected_by)
    if population.column:
        tickets = tickets.filter(having("columns", population.column, population.value))
    return tickets.filter(created_between(population.first_day, population.last_day), containing(population.words))


def set_round_paused(actor: Actor, project: Project, number: int, paused: bool) -> None:
    with writing(actor, project, LEADS):
        chosen = _round(project, number)
        project.rounds.filter(pk=chosen.pk).update(paused=paused)
        if paused:
            held_in(project).filter(item__round=chosen).update(expires_at=timezone.now())
        else:  # Cursors have moved past its items meanwhile.
            Labeler.objects.filter(project=project).update(cursor=0)
        audit(actor, project, "paused a round" if paused else "resumed a round", round=number)


def close_round(actor: Actor, project: Project, number: int) -> None:
    """Tickets that someone judged or skipped get a result as they stand. The rest can be drawn again."""
    with writing(actor, project, LEADS):
        chosen = _round(project, number)
        touched = Q(assignments__state__in=[Assignment.State.JUDGED, Assignment.State.SKIPPED])
        ending = list(chosen.items.filter(touched, open=True).values_list("pk", "ticket").distinct())
        close_items(project, current_card(project), ending)
        held_in(project).filter(item__round=chosen).update(slot=None, expires_at=None)
        released = chosen.items.filter(open=True).update(open=False, free=0)
        project.rounds.filter(pk=chosen.pk).update(closed_at=timezone.now(), paused=False)
        audit(actor, project, "closed a round", round=number, released=released)


def _round(project: Project, number: int) -> Round:
    found = project.rounds.filter(number=number).exclude(kind=Round.Kind.IMPORTED).first()
    if found is None:
        raise NotFound(f"There is no round {number}.")
    return found

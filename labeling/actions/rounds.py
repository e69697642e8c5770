"""Starting, pausing and closing rounds."""

from typing import Any

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from labeling.actions.exposure import expose
from labeling.actions.leases import held_in
from labeling.models import Assignment, GoldSet, Item, Labeler, Reuse, Round, Ticket
from labeling.queries.cards import current_card
from labeling.queries.examples import texts_on_the_card
from labeling.queries.pools import set_aside
from labeling.queries.populations import Population, origin_of, tickets_in
from labeling.queries.tickets import in_need_of_labels
from labeling.results import close_items
from labeling.stats.sampling import new_seed, shuffled
from workspace import sql
from workspace.access import LABELERS, LEADS, Actor, account, audit, writing
from workspace.errors import Conflict, Invalid, NotFound
from workspace.models import Project, Role

MAX_OVERLAP = 100
MAX_SEED = 2**32 - 1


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
    with writing(actor, project, LEADS):
        if pilot:
            roles = [Role.AGENT] if agents_only else LABELERS
            overlap = project.members.filter(active=True, role__in=roles).count()
            if overlap < 2:
                raise Invalid("A pilot needs at least two people who label. Add members first.")
        kind = Round.Kind.PILOT if pilot else Round.Kind.SAMPLE
        new = Round(project=project, kind=kind, overlap=overlap, agents_only=agents_only)
        _draw(actor, new, tickets_in(project, population, pilot), size, seed, {"filter": population.as_filter()})
        if project.columns.filter(name=population.column, shown=False).exists():
            # Whoever chose by a hidden column knows its value for every ticket in the round.
            expose(actor, project, Ticket.objects.filter(items__round=new))
    return new


def start_top_up_round(actor: Actor, gold: GoldSet, run: int, size: int, overlap: int) -> Round:
    """More tickets for this set's test, from the population that it came from. Call it inside `writing`."""
    project, origin = gold.project, origin_of(gold)
    new = Round(project=project, kind=Round.Kind.TOP_UP, overlap=overlap, agents_only=origin.agents_only)
    _draw(actor, new, origin.unlabeled, size, None, {"run": run, "filters": origin.filters})
    for chooser in origin.choosers:
        expose(chooser, project, Ticket.objects.filter(items__round=new))
    return new


def _draw(
    actor: Actor, new: Round, tickets: QuerySet[Ticket], size: int | None, seed: int | None, design: dict[str, Any]
) -> None:
    on_the_card = texts_on_the_card(new.project)
    rows = sql.raw_rows(tickets.values_list("key", "pk", "fingerprint"))
    deal(actor, new, {key: pk for key, pk, text in rows if text not in on_the_card}, size, seed, design)


def deal(
    actor: Actor, new: Round, pool: dict[str, int], size: int | None, seed: int | None, design: dict[str, Any]
) -> None:
    """Stores the round with `size` of the pool, which is ticket ids by key. Call it inside `writing`."""
    seed = new_seed() if seed is None else seed
    check_draw(size, new.overlap, seed)
    if not pool:
        raise Conflict("No ticket is left to draw. Import tickets, or widen the choice.")
    new.design = {"method": "simple random sample", "population": len(pool), "seed": seed} | design
    store_round(actor, new, [pool[key] for key in shuffled(pool, seed)[:size]])


def check_draw(size: int | None, overlap: int, seed: int) -> None:
    if not 1 <= overlap <= MAX_OVERLAP or not 0 <= seed <= MAX_SEED or (size is not None and size < 1):
        raise Invalid(f"A round needs a size from 1, an overlap of 1 to {MAX_OVERLAP} and a seed of 0 to {MAX_SEED}.")


def store_round(actor: Actor, new: Round, drawn: list[int]) -> None:
    """Queues the tickets in this order, except those that a sample can reuse."""
    project, overlap = new.project, new.overlap
    labeled = set()
    if new.is_a_sample and (new.pool or set_aside(project).exists()):
        wanting = in_need_of_labels(project).filter(pk__in=sql.listed(drawn)).values_list("pk")
        labeled = set(drawn).difference(pk for (pk,) in sql.raw_rows(wanting))
    queued, reused = [pk for pk in drawn if pk not in labeled], [pk for pk in drawn if pk in labeled]
    new.card, new.size, new.started_by = current_card(project), len(queued), account(actor)
    new.number = (project.rounds.aggregate(last=Max("number"))["last"] or 0) + 1
    new.design |= {"reused": len(reused)} if reused else {}
    new.save()
    columns = ("project_id", "round_id", "ticket_id", "slots", "free", "open")
    sql.insert_rows(Item, columns, ((project.pk, new.pk, pk, overlap, overlap, True) for pk in queued))
    sql.insert_rows(Reuse, ("round_id", "ticket_id"), ((new.pk, pk) for pk in reused))
    sql.refresh_statistics(len(queued), Item)
    audit(actor, project, "started a round", round=new.number, size=new.size, overlap=overlap, seed=new.design["seed"])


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
        if released:  # Kept whole, the reused tickets would outweigh those that were drawn with them.
            reused = list(chosen.reuses.order_by("pk").values_list("pk", flat=True))
            if surplus := reused[round(len(reused) * (1 - released / chosen.size)) :]:
                chosen.reuses.filter(pk__gte=surplus[0]).delete()
        project.rounds.filter(pk=chosen.pk).update(closed_at=timezone.now(), paused=False)
        audit(actor, project, "closed a round", round=number, released=released)


def _round(project: Project, number: int) -> Round:
    found = project.rounds.filter(number=number).exclude(kind=Round.Kind.IMPORTED).first()
    if found is None:
        raise NotFound(f"There is no round {number}.")
    return found

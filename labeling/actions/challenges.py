"""Sending gold labels to fresh judges."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from labeling.actions.exposure import expose, expose_earlier_labelers
from labeling.actions.rounds import deal
from labeling.models import Objection, Round, Ticket
from labeling.queries.rounds import short_of_fresh_agents
from workspace import sql
from workspace.access import Actor
from workspace.errors import Conflict, Invalid
from workspace.models import Project, User
from workspace.text import counted


def start_challenge_round(
    actor: Actor,
    project: Project,
    *,
    tickets: Mapping[str, int],
    challenged: Collection[str],
    overlap: int,
    informed: Iterable[User],
    design: dict[str, Any],
) -> Round:
    """`tickets` are by key, and those not `challenged` are controls. Call it inside `writing`.

    The round is dealt before anything marks the challenged ones. Neither the `informed`, who have had a candidate's
    answers, nor leads, who can read them, label in it.
    """
    if overlap < 2:
        raise Invalid("A challenge needs an overlap of at least 2: one judgment does not overrule a gold label.")
    new = Round(project=project, kind=Round.Kind.CHALLENGE, overlap=overlap, agents_only=True)
    deal(actor, new, dict(tickets), None, None, {"method": "challenged tickets among controls"} | design)
    for person in {actor, *informed}:
        expose(person, project, Ticket.objects.filter(items__round=new))
    expose_earlier_labelers(project, new)
    if short := short_of_fresh_agents(project, new):
        raise Conflict(
            f"Too few fresh judges: {short.tickets:,} of the round's {counted(new.size, 'ticket')} cannot get "
            f"{overlap} agents who have never labeled, decided or been shown them. "
            f"Add {counted(short.agents, 'agent')} to the project."
        )
    items = dict(sql.raw_rows(new.items.values_list("ticket", "pk")))
    sql.insert_rows(Objection, ["item_id"], [(items[tickets[key]],) for key in challenged])
    return new

"""Challenging the gold labels that a candidate disagrees with."""

from collections.abc import Collection
from dataclasses import dataclass

from evaluation.models import Run
from evaluation.queries.challenges import hits_and_errors
from labeling.actions.challenges import start_challenge_round
from labeling.models import Round
from labeling.queries.challenges import card_obstacle, unreviewable_keys
from labeling.stats.sampling import new_seed, shuffled
from workspace import sql
from workspace.access import LEADS, Actor, audit, authorize, writing
from workspace.errors import Conflict, Invalid, Problem
from workspace.models import User

FEWEST_CONTROLS = 20


@dataclass(frozen=True)
class Review:
    tickets: Collection[str] | None = None  # by default all that the candidate answered wrongly
    controls: int | None = None  # by default as many as are challenged
    whole: bool = False  # every other ticket of the split is a control
    overlap: int = 2


def start_challenge(actor: Actor, run: Run, review: Review) -> Round:
    project, gold = run.project, run.gold_set
    authorize(actor, project, LEADS)
    hits, errors = hits_and_errors(run)
    with writing(actor, project, LEADS):
        if obstacle := card_obstacle(gold):
            raise Conflict(obstacle)
        barred, frozen = unreviewable_keys(gold, run.split), gold.tickets.filter(split=run.split)
        pool = {key: ticket for key, ticket in sql.raw_rows(frozen.values_list("key", "ticket")) if key not in barred}
        challenged = pool.keys() & errors if review.tickets is None else _named(run, review.tickets, pool.keys())
        if not (pool if review.whole else challenged):
            raise Conflict("No ticket is left to challenge. Each is reviewed once, and only while it is settled.")
        seed = new_seed()
        if not review.whole:
            controls = _controls((pool.keys() & hits) - challenged, review.controls, len(challenged), seed)
            pool = {key: pool[key] for key in (*challenged, *controls)}
        new = start_challenge_round(
            actor,
            project,
            tickets=pool,
            challenged=challenged,
            overlap=review.overlap,
            informed=User.objects.filter(pk__in=project.runs.values("user")),
            design={"run": run.number, "gold_set": gold.number, "split": run.split},
        )
        audit(actor, project, "challenged gold labels", round=new.number, tickets=len(challenged), seed=seed)
    return new


def _named(run: Run, tickets: Collection[str], pool: Collection[str]) -> set[str]:
    keys = {key.strip() for key in tickets}
    if barred := sorted(key for key in keys if key not in pool):
        known = set(run.gold_set.tickets.filter(split=run.split).values_list("key", flat=True))
        why = {
            True: "has been reviewed, is not settled, was erased or is an example on the card",
            False: f"is not in the {run.split} split of “{run.gold_set.name}”",
        }
        raise Invalid("Some tickets cannot be challenged.", (Problem(f"“{k}” {why[k in known]}.") for k in barred))
    return keys


def _controls(hits: set[str], asked: int | None, challenged: int, seed: int) -> list[str]:
    if asked is not None and asked < 1:
        raise Invalid("A challenge needs controls. Without them the judges would know that each label is in doubt.")
    if not hits:
        raise Conflict("No ticket that the candidate got right is left as a control. Review all the others instead.")
    return shuffled(hits, seed)[: asked or max(challenged, FEWEST_CONTROLS)]

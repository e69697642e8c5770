"""Where a top-up stands: from the INCONCLUSIVE run, through the round and the freeze, to the next run."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef

from evaluation.models import Run
from evaluation.queries.history import commitment
from evaluation.queries.runs import listed_runs
from evaluation.scoring.verdicts import Verdict
from labeling.goldset.digest import TEST
from labeling.models import GoldSet, Item, Round
from labeling.queries.pools import design_number, left_to_draw, pool_of
from labeling.queries.populations import origin_of
from labeling.queries.tickets import RELEASED


def newer_gold_set(gold: GoldSet) -> GoldSet | None:
    """The project's latest, unless this is it."""
    return gold.project.gold_sets.filter(number__gt=gold.number).order_by("number").last()


def top_up_since(gold: GoldSet) -> Round | None:
    """The latest that was started after the freeze, and was not closed before anyone labeled."""
    fruitful = Item.objects.filter(round=OuterRef("pk")).exclude(RELEASED)
    rounds = gold.project.rounds.filter(Exists(fruitful), kind=Round.Kind.TOP_UP, started_at__gt=gold.frozen_at)
    return rounds.order_by("number").last()


def topped_up_run(gold: GoldSet) -> Run | None:
    """The run whose top-up this set was frozen after, as long as its tickets have not been tested."""
    tested = gold.project.gold_sets.filter(runs__split=TEST).order_by("number").last()
    top_up = top_up_since(tested) if tested and tested.number < gold.number else None
    return listed_runs(gold.project).get(number=top_up.design["run"]) if top_up else None


class Supply(NamedTuple):
    """The tickets that a top-up can draw."""

    left: int
    filtered: bool = False  # as the earlier rounds were


def supply_for(gold: GoldSet) -> Supply:
    if pool := pool_of(gold):
        return Supply(left_to_draw(pool))
    origin = origin_of(gold)
    return Supply(origin.unlabeled.count(), bool(origin.filters))


def top_up_obstacle(run: Run) -> str:
    """Why no top-up of this run can be started, if none can."""
    if run.split != TEST or run.verdict != Verdict.INCONCLUSIVE:
        return "Only a run that was INCONCLUSIVE on test can be topped up."
    if newer := newer_gold_set(run.gold_set):
        return f"There is a newer gold set, “{newer.name}”. Run the candidate on that first."
    if (started := top_up_since(run.gold_set)) and started.items.filter(open=True).exists():
        return f"Round {started.number} is already topping up this gold set."
    if design_number(run.gold_set) and not pool_of(run.gold_set):
        return "The gold set was imported without the pool that its design drew from."
    if caveats := commitment(run.gold_set, run.plan).caveats:
        return " ".join(["More tickets cannot bring a PASS.", *caveats])
    return ""

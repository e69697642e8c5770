"""Drawing rounds stratum by stratum. Callers hold the project's write lock."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from labeling.actions.rounds import check_draw, store_round
from labeling.models import Pool, Round, Stratum
from labeling.queries.erased import erased_ids
from labeling.queries.pools import sample_of
from labeling.stats.sampling import new_seed, shuffled
from labeling.stats.strata import allocate, fewest
from workspace import sql
from workspace.access import Actor
from workspace.errors import Conflict, Invalid


def start_pool(
    actor: Actor, pool: Pool, strata: Sequence[tuple[list[str], float]], size: int, overlap: int, seed: int | None
) -> Round:
    """Stores the new pool, whose `strata` are ticket ids with a rate each, and draws its first round."""
    seed = new_seed() if seed is None else seed
    pool.number = pool.project.pools.count() + 1
    pool.save()
    Stratum.objects.bulk_create(
        Stratum(pool=pool, number=number, keys=shuffled(keys, seed), population=len(keys), rate=rate)
        for number, (keys, rate) in enumerate(strata, 1)
    )
    return draw_from_pool(actor, pool, Round.Kind.SAMPLE, size, overlap, {"seed": seed})


def draw_from_pool(
    actor: Actor, pool: Pool, kind: Round.Kind, size: int, overlap: int, design: dict[str, Any]
) -> Round:
    """Adds `size` tickets to the pool's sample, or all that are left, where the rates find it short."""
    project, strata, seed = pool.project, list(pool.strata.all()), design.get("seed", new_seed())
    check_draw(size, overlap, seed)
    before = set(sample_of(pool).values_list("key", flat=True))
    gone = before | erased_ids(project)
    waiting = [[key for key in each.keys if key not in gone] for each in strata]
    drawn = np.array([len(before.intersection(each.keys)) for each in strata])
    populations, rates = drawn + list(map(len, waiting)), np.array([each.rate for each in strata])
    if size < (least := int(np.maximum(fewest(populations, rates) - drawn, 0).sum())):
        raise Invalid(f"Every stratum must be sampled, which takes at least {least:,} tickets.")
    wanted = allocate(populations, rates, int(drawn.sum()) + size, drawn) - drawn
    chosen = [key for keys, count in zip(waiting, wanted.tolist(), strict=True) for key in keys[:count]]
    if not chosen:
        raise Conflict(f"Design {pool.number} has no ticket left to draw.")

    new = Round(project=project, kind=kind, overlap=overlap, pool=pool)
    population = sum(each.population for each in strata)
    new.design = {"method": f"{pool.kind} sample", "design": pool.number, "population": population, "seed": seed}
    new.design |= design
    named = (project.tickets.filter(key__in=batch).values_list("key", "pk") for batch in sql.batches(chosen))
    ids = {key: pk for rows in named for key, pk in rows}
    # In the order that drew them, the tickets of a thinly sampled stratum would come first, and agents could tell.
    store_round(actor, new, [ids[key] for key in shuffled(chosen, f"queue {seed}")])
    return new

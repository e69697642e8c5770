"""Which rounds' samples a freeze takes its test from."""

from collections import defaultdict
from dataclasses import replace

from django.db.models import QuerySet

from labeling.goldset.composition import FreezeOptions
from labeling.goldset.sampled import Design, Draw, Sampling
from labeling.models import Item, Pool, Reuse, Round, Stratum
from labeling.queries.pools import drawn_by, find_pool, sampling_rounds, set_aside
from labeling.queries.tickets import RELEASED
from labeling.settling import SETTLED
from labeling.stats.sampling import shuffled
from workspace import sql
from workspace.models import Project


def latest_design(project: Project) -> int:
    """That of the last round which drew a sample and was not closed untouched. 0 if it was a random one."""
    for each in reversed(sampling_rounds(project) if project.pools.exists() else []):
        if not each.size or each.items.exclude(RELEASED).exists():
            return each.pool.number if each.pool else 0
    return 0


def read_sampling(project: Project, options: FreezeOptions) -> tuple[FreezeOptions, Sampling]:
    """The options come back with their design settled."""
    number = latest_design(project) if options.design is None else options.design
    options, rounds = replace(options, design=number), sampling_rounds(project)
    at_random = [each for each in rounds if not each.pool]
    aside = dict(sql.raw_rows(set_aside(project).values_list("key", "pk")))
    reusing = _draws([each for each in at_random if "reused" in each.design])
    designed = {*aside.values(), *(pk for draw in reusing for pk in draw.reused)}
    if number:
        pool = find_pool(project, number)
        own = _draws([each for each in rounds if each.pool == pool])
        # What the weights stand for was decided when the pool was counted.
        return replace(options, keep_duplicates=pool.keep_duplicates), Sampling(_design(pool), own, designed)
    if not aside:
        return options, Sampling(None, reusing, designed)

    pooled = {key for stratum in Stratum.objects.filter(pool__project=project) for key in stratum.keys}
    undrawn = project.tickets.exclude(drawn_by(at_random)).values_list("key", "pk", "result__status")
    rest = {pk: status for key, pk, status in sql.raw_rows(undrawn) if key in pooled and key not in aside}
    if pooled and all(status in SETTLED for status in rest.values()):  # Then nothing was chosen over anything else.
        everything = Draw(0, (), [aside[key] for key in shuffled(aside, options.seed)], all_for_test=False)
        return options, Sampling(None, [*reusing, everything], designed)
    return options, Sampling(None, reusing, designed, rest.keys())


def _draws(rounds: list[Round]) -> list[Draw]:
    own = _by_round(Item.objects.filter(round__in=rounds).exclude(RELEASED))
    reused = _by_round(Reuse.objects.filter(round__in=rounds))
    return [
        Draw(len(own[each.pk]), own[each.pk], reused[each.pk], bool(each.pool) or each.kind == Round.Kind.TOP_UP)
        for each in rounds
    ]


def _by_round(rows: QuerySet[Item] | QuerySet[Reuse]) -> dict[int, list[int]]:
    found = defaultdict(list)
    for drawn_in, ticket in sql.raw_rows(rows.order_by("pk").values_list("round", "ticket")):
        found[drawn_in].append(ticket)
    return found


def _design(pool: Pool) -> Design:
    strata = list(pool.strata.all())
    return Design(
        pool.number,
        pool.kind,
        pool.basis,
        populations={each.number: each.population for each in strata},
        sampled=[each.number for each in strata if each.rate],
        strata={key: each.number for each in strata if each.rate for key in each.keys},
    )

"""Reading designs, and the predictions that they can be made from."""

from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet

from evaluation.designs.choice import WAYS
from evaluation.models import Design
from labeling.models import GoldSet
from labeling.queries.pools import design_number, strata_progress
from workspace.errors import NotFound
from workspace.models import Project


def listed_designs(project: Project) -> QuerySet[Design]:
    designs = Design.objects.filter(pool__project=project).select_related("pool", "candidate", "incumbent", "plan")
    return designs.defer("candidate__predictions", "incumbent__predictions").order_by("-pool__number")


def find_design(project: Project, number: int) -> Design:
    design = listed_designs(project).filter(pool__number=number).first()
    if design is None:
        raise NotFound(f"There is no design {number}.")
    return design


def latest_set_of(design: Design) -> GoldSet | None:
    pool = design.pool
    # An older set that names this number was imported, with another project's design.
    sets = pool.project.gold_sets.filter(frozen_at__gt=pool.rounds.earliest("number").started_at).order_by("-number")
    return next((gold for gold in sets if design_number(gold) == pool.number), None)


def described(design: Design) -> dict[str, Any]:
    """{design, by, title, candidate, incumbent, population, strata: [{number, name, population, share, rate, drawn,
    settled}]}
    """
    strata, names = strata_progress(design.pool), _names(design)
    population = sum(each.population for each in strata)
    return {
        "design": design.pool.number,
        "by": design.by,
        "title": WAYS[design.by].title,
        "candidate": design.candidate and design.candidate.name,
        "incumbent": design.incumbent and design.incumbent.name,
        "population": population,
        "strata": [
            asdict(each) | {"name": name, "share": each.population / population}
            for each, name in zip(strata, names, strict=True)
        ],
    }


def _names(design: Design) -> list[str]:
    if None not in design.names:
        return list(design.names)
    pool = design.pool
    firsts = [stratum.keys[:20] for stratum in pool.strata.all()]
    rows = pool.project.tickets.filter(key__in=[key for keys in firsts for key in keys]).values_list("key", "columns")
    values = {key: columns.get(pool.basis["column"]) or "(empty)" for key, columns in rows}
    told = (next((values[key] for key in keys if key in values), "(erased)") for keys in firsts)
    return [name or value for name, value in zip(design.names, told, strict=True)]

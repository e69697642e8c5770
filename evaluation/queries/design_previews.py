"""What a design would draw, and what dev results say it needs beside a random sample."""

from dataclasses import asdict, replace
from typing import Any

from evaluation.designs.advice import DESIGN, Advice, advise, forecastable
from evaluation.designs.choice import COMPARISON
from evaluation.designs.needs import Needs, Sampler, needs
from evaluation.plan import Plan
from evaluation.queries.proposals import Proposal
from evaluation.scoring.attempts import tail
from evaluation.scoring.delivery import deliver
from evaluation.scoring.inputs import Incumbent
from evaluation.scoring.scorer import Scorer
from evaluation.scoring.thresholds import choose_thresholds
from evaluation.scoring.weighting import Weighting
from evaluation.scoring.wording import rounded, title
from labeling.stats.strata import Strata, allocate, fewest

# Offered where there is no forecast.
_COMPARED, _STRATIFIED = 100, 400


def preview_design(proposal: Proposal, plan: Plan | None) -> dict[str, Any]:
    """{population, size, fewest, strata: [{name, population, share, drawn}], advice, because, recommended, designed,
    random, dev: {name, tickets}, needs: [{title, value, written, designed, random}]}

    "recommended" is design, random or null. A number of tickets is null where none is likely to bring a PASS.
    """
    layout, dev, plan = proposal.layout, proposal.dev, proposal.plan or plan
    lines, advice = _forecast(proposal, plan)
    wanted = advice.designed or (_COMPARED if proposal.choice.by == COMPARISON else _STRATIFIED)
    if advice.recommended == DESIGN and proposal.choice.by == COMPARISON:
        advice = replace(advice, because=f"{advice.because} {_share_that_differs(proposal)}")
    counts = allocate(layout.populations, layout.rates, wanted).tolist()
    strata = zip(layout.names, layout.populations.tolist(), counts, strict=True)
    return asdict(advice) | {
        "population": layout.pool,
        "size": sum(counts),
        "fewest": int(fewest(layout.populations, layout.rates).sum()),
        "strata": [{"name": name, "population": n, "share": n / layout.pool, "drawn": k} for name, n, k in strata],
        "dev": dev and {"name": dev.name, "tickets": len(dev.gold.keys)},
        "needs": [
            {"title": title(each.quantity, proposal.card), "value": each.value, "written": _written(each)}
            | dict(zip(("designed", "random"), each.tickets, strict=True))
            for each in lines
        ],
    }


def _forecast(proposal: Proposal, plan: Plan | None) -> tuple[list[Needs], Advice]:
    def unknown(lack: str) -> tuple[list[Needs], Advice]:
        if proposal.choice.by != COMPARISON:
            return [], Advice("There is no forecast", lack)
        worth = proposal.layout.pool / proposal.layout.populations[0]
        advice = f"One label here tells as much as {worth:,.0f} drawn at random" if worth >= 2 else "It saves little"
        return [], Advice(advice, f"{_share_that_differs(proposal)} {lack}", DESIGN if worth >= 2 else None)

    card, layout, dev = proposal.card, proposal.layout, proposal.dev
    if plan is None:
        return unknown("A forecast needs a plan.")
    if dev is None:
        return unknown("A forecast needs a gold set with dev tickets, and predictions that answer those too.")
    plan.check(card)
    strata = Strata.of(layout.codes[layout.pool :], layout.populations)
    if unseen := [name for name, tickets in zip(layout.names, strata.sampled, strict=True) if not tickets]:
        return unknown(f"A forecast needs dev tickets in every stratum, and “{unseen[0]}” has none.")

    plan, (own, *others) = plan.model_copy(update={"deadline_ms": None}), dev.answers
    thresholds = choose_thresholds(card, plan, (dev.gold.split, own))
    given = (deliver(card, plan, each, thresholds if each.confidence else {}, None) for each in others)
    # Dev has tickets in every stratum, even in the one that a comparison leaves alone.
    weighting = Weighting({"kind": "stratified", "basis": proposal.basis}, strata, made_by=own)
    seen = Scorer(
        card,
        plan,
        replace(dev.gold.split, weighting=weighting),
        own,
        thresholds=thresholds,
        tail=tail(plan.attempts, 1),
        seed=0,
        incumbent=next(map(Incumbent, given), None),
    )
    if not (criteria := forecastable(plan, card, seen)):
        return unknown("No criterion of the plan can be forecast from dev.")
    drawn = replace(weighting, design={"kind": proposal.kind, "basis": proposal.basis})
    samplers = Sampler.by_design(seen, drawn, layout.rates), Sampler.at_random(seen, strata)
    lines = list(needs(seen, criteria, samplers, tail(plan.attempts, 1)))
    advice = advise(lines)
    if left_out := len(plan.expanded_criteria(card)) - len(criteria):
        advice = replace(advice, because=f"{advice.because} Criteria that dev cannot forecast: {left_out}.")
    return lines, advice


def _share_that_differs(proposal: Proposal) -> str:
    return f"The two differ on {proposal.layout.populations[0] / proposal.layout.pool:.1%} of the pool."


def _written(line: Needs) -> str:
    return "–" if line.value is None else rounded(line.value, line.quantity.metric, change=line.quantity.change)

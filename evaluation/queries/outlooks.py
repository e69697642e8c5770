"""What the planner assumes about each criterion until a lead says otherwise."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from django.db.models import Count

from evaluation.criteria import Criterion
from evaluation.models import PlanVersion, Run
from evaluation.planning.outlook import Outlook, one_sided
from evaluation.planning.scaling import Seen
from evaluation.planning.traffic import Traffic
from evaluation.queries.replay import replay
from evaluation.queries.runs import runs_in_full
from evaluation.scoring import slices
from evaluation.scoring.measurement import Quantity
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.outcomes import Outcomes, with_violations
from evaluation.scoring.scorer import Scorer
from evaluation.scoring.wording import ENDS, title
from labeling.card import OUT_OF_SCOPE, Card, Question
from labeling.goldset.digest import DEV
from labeling.models import CardVersion
from labeling.queries.tickets import having
from labeling.settling import SETTLED
from labeling.stats.dirichlet import Floats
from workspace.models import Project

_GUESSED_COVERAGE = 0.8
_GUESSED_SHARE = 0.1


@dataclass(frozen=True)
class Assumed:
    position: int  # among the scorecard's criteria
    title: str
    outlook: Outlook
    source: str


def before_labeling(version: PlanVersion, current: CardVersion) -> list[Assumed]:
    project, card, plan = version.project, current.card, version.plan
    dev = runs_in_full(project).filter(split=DEV, gold_set__card=current).order_by("number").last()
    scorer = dev and replay(dev).scorer
    settled = list(project.results.filter(status__in=SETTLED).values_list("labels").annotate(Count("pk")))
    found = []
    for position, criterion, quantity in _criteria(version, card):
        question = card.question(quantity.question or card.questions[0].key)
        prevalence, costs = _prevalence(question, settled), plan.for_question(question).costs
        classes, nothing = {key: code for code, key in enumerate(question.titles)}, np.empty(0, dtype=np.int64)
        prices = with_violations(costs.prices(card, question)) if costs else None
        kept = Outcomes(classes, nothing, nothing, bool(prevalence[-1]), fell_back=nothing > 0, prices=prices)
        share = _share(project, quantity, dict(zip(classes, prevalence.tolist(), strict=True)))
        outlook = Outlook(criterion, quantity, kept, Traffic.erring_evenly(prevalence), share).hopeful()
        source = "A guess, with shares from the settled labels" if settled else "A guess"
        # Another plan's run may lack the prices or the latencies that this criterion needs.
        comparable = dev and (dev.plan == version or not METRICS[quantity.metric].needs)
        if dev and scorer and comparable and (like_dev := _as_scored(outlook, scorer)):
            outlook, source = like_dev, f"Dev run {dev.number}"
        found.append(Assumed(position, title(quantity, card), _as_printed(outlook), source))
    return found


def after_run(run: Run) -> list[Assumed]:
    card, scorer = run.gold_set.card.card, replay(run).scorer
    found = []
    for position, criterion, quantity in _criteria(run.plan, card):
        kept = scorer.slice_of(quantity)
        traffic = Traffic.like(scorer.slice_of(Quantity(quantity.metric, quantity.question)))
        unseen = Outlook(criterion, quantity, kept, traffic, share=0).hopeful()
        seen = _as_scored(unseen, scorer) if unseen.has_method else _as_measured(unseen, run, position)
        source = "From this run" if seen else "A guess"
        found.append(Assumed(position, title(quantity, card), _as_printed(seen or unseen), source))
    return found


def _criteria(version: PlanVersion, card: Card) -> Iterator[tuple[int, Criterion, Quantity]]:
    for position, criterion in enumerate(version.plan.expanded_criteria(card)):
        yield from ((position, side, side.quantity(card)) for side in one_sided(criterion))


def _as_scored(outlook: Outlook, scorer: Scorer) -> Outlook | None:
    question, whole = next(iter(scorer.outcomes.items()))
    column = slices.parts(outlook.quantity.slice)[0]
    if column and column not in scorer.columns[question]:
        return None
    return outlook.like(scorer.slice_of(outlook.quantity), whole.total)


def _as_measured(outlook: Outlook, run: Run, position: int) -> Outlook | None:
    ends = [run.scorecard["criteria"][position][end] for end in ENDS]
    if None in ends:
        return None
    value, low, high = ends
    tail = (1 - run.scorecard["confidence_level"]) / 2
    return replace(outlook, share=1, seen=Seen(value, low, high, tail, run.gold_set.facts[run.split]))


def _as_printed(outlook: Outlook) -> Outlook:
    """So that typing in the figures which a page shows gives that page's answer."""
    value = None if outlook.value is None else float(f"{outlook.value:.4g}")
    return replace(outlook, value=value, share=float(f"{outlook.share:.4g}"))


def _prevalence(question: Question, settled: list[tuple[dict[str, str], int]]) -> Floats:
    """By class. A label that no ticket has yet is given one, because the card expects it."""
    counts: Counter[str] = Counter()
    for labels, count in settled:
        counts[labels[question.key]] += count
    tickets = np.array([*(counts[key] or 1 for key in question.label_keys), counts[OUT_OF_SCOPE]], dtype=np.float64)
    return tickets / float(tickets.sum())


def _share(project: Project, quantity: Quantity, prevalence: dict[str, float]) -> float:
    """Of the tickets that count toward the criterion, taking labels and columns to be independent."""
    column, value = slices.parts(quantity.slice)
    label = quantity.label or quantity.truth or (value if column == slices.GOLD_LABEL else "")
    by_metric = {
        "answered_accuracy": _GUESSED_COVERAGE,
        "in_scope_accuracy": 1 - prevalence[OUT_OF_SCOPE],
        "out_of_scope_recall": prevalence[OUT_OF_SCOPE],
    }
    share = prevalence.get(label, 1) * by_metric.get(quantity.metric, 1)
    if column and column != slices.GOLD_LABEL:
        inside = project.tickets.filter(having("columns", column, value)).count()
        share *= inside / project.tickets.count() if inside else _GUESSED_SHARE
    return share or _GUESSED_SHARE

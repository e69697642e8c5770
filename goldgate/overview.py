"""A project's home page: the pipeline with its counts, and the one next step."""

from dataclasses import dataclass

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from evaluation.queries.runs import listed_runs
from evaluation.queries.top_ups import top_up_since, topped_up_run
from labeling.models import GoldSet, Item, Pool
from labeling.queries.cards import latest_card
from labeling.queries.challenges import correction_obstacle
from labeling.queries.corrections import challenges
from labeling.queries.pools import pool_of
from labeling.settling import DISPUTED, SETTLED
from workspace.access import EVERYONE, LABELERS
from workspace.jobs.queue import UNFINISHED
from workspace.models import Project, Role
from workspace.text import counted
from workspace.web.pages import ProjectRequest, go, project_page

_RUNS_SHOWN = 5


@dataclass(frozen=True)
class Counts:
    tickets: int
    labelers: int
    being_labeled: int
    disputes: int
    settled: int
    gold_sets: int
    plans: int
    runs: int


@dataclass(frozen=True)
class Stage:
    page: str
    title: str
    count: int
    detail: str


@dataclass(frozen=True)
class NextStep:
    stage: str
    title: str
    why: str
    button: str
    address: str


@project_page(EVERYONE)
def overview(request: ProjectRequest) -> HttpResponse:
    if request.role != Role.LEAD:
        return go(request, "label" if request.role == Role.AGENT else "runs")
    project = request.project
    card, counts, gold = latest_card(project), _counts(project), project.gold_sets.order_by("number").last()
    stages = [
        Stage("tickets", "Tickets", counts.tickets, "imported"),
        Stage("rounds", "Labeling", counts.being_labeled, "in open rounds"),
        Stage("disputes", "Disputes", counts.disputes, "to decide"),
        Stage("freeze", "Settled", counts.settled, "ready to freeze"),
        Stage("gold_sets", "Gold sets", counts.gold_sets, f"latest: {gold.name}" if gold else "frozen"),
        Stage("runs", "Scorecards", counts.runs, f"under {counted(counts.plans, 'locked plan')}"),
    ]
    context = {
        "card": card,
        "stages": stages,
        "next": _next_step(project, card is not None, counts, gold),
        "jobs": project.jobs.filter(user=request.user, state__in=UNFINISHED),
        "runs": listed_runs(project)[:_RUNS_SHOWN],
    }
    return render(request, "overview.html", context)


def _counts(project: Project) -> Counts:
    results = dict(project.results.values_list("status").annotate(Count("pk")))
    return Counts(
        tickets=project.tickets.count(),
        labelers=project.members.filter(active=True, role__in=LABELERS).count(),
        being_labeled=Item.objects.filter(project=project, open=True).count(),
        disputes=sum(results.get(status, 0) for status in DISPUTED),
        settled=sum(results.get(status, 0) for status in SETTLED),
        gold_sets=project.gold_sets.count(),
        plans=project.plans.count(),
        runs=project.runs.count(),
    )


def _next_step(project: Project, has_card: bool, counts: Counts, gold: GoldSet | None) -> NextStep:
    def step(stage: str, page: str, title: str, why: str, button: str = "", *arguments: int) -> NextStep:
        return NextStep(stage, title, why, button or title, reverse(page, args=[project.slug, *arguments]))

    if not has_card:
        return step("", "edit_card", "Write the card", "It states the task, its labels and which one wins.")
    if not counts.tickets:
        return step("tickets", "import_tickets", "Import tickets", "An export from your helpdesk will do as it is.")
    if counts.disputes:
        why = "A gold set keeps the hard tickets, so it cannot be frozen until they are decided."
        return step("disputes", "disputes", f"Decide {counted(counts.disputes, 'dispute')}", why, "Go to disputes")
    if counts.labelers < 2 and not counts.settled:
        return step("rounds", "members", "Add agents", "Each ticket needs two people who label it blind.")
    top_up = gold and top_up_since(gold)
    if counts.being_labeled:
        why = f"Labeling has yet to close on {counted(counts.being_labeled, 'ticket')}."
        return step("rounds", "rounds", f"Let the {'top-up' if top_up else 'round'} finish", why, "See progress")
    if not counts.settled:
        return step("rounds", "new_round", "Start a round", "Draw a random sample for people to label blind.")
    challenge = gold and challenges(project).filter(started_at__gt=gold.frozen_at).last()
    if challenge and not correction_obstacle(challenge):
        why = f"Fresh judges have settled every ticket of challenge round {challenge.number}."
        return step("freeze", "challenge", "Freeze the corrected version", why, "See what they found", challenge.number)
    if gold is None or _settled_when_frozen(gold) != counts.settled:
        why = f"{counted(counts.settled, 'ticket')} settled, and no dispute open."
        why += f" The top-up of run {top_up.design['run']} goes to the test." if top_up else ""
        return step("freeze", "freeze", "Freeze a new version" if gold else "Freeze a gold set", why)
    if not counts.plans:
        return step("runs", "new_plan", "Write a plan", "Fix what a candidate must achieve before you see a result.")
    if run := gold.runs.filter(split="test").order_by("number").defer("scorecard").last():
        if record := run.records.order_by("number").last():
            why = record.content["headline"]
            return step("runs", "record", "The decision is signed", why, "Open the record", record.number)
        why = f"The latest test run on {gold.name} ended in {run.verdict}."
        return step("runs", "scorecard", "Read the verdict", why, "Open the scorecard", run.number)
    if (pool := pool_of(gold)) and pool.kind == Pool.Kind.COMPARISON:
        why = f"{gold.name} answers that and nothing else."
        return step("runs", "design", "Judge the comparison", why, "", pool.number)
    if run := topped_up_run(gold):
        why = f"It was INCONCLUSIVE on {run.gold_set.name}, and {gold.name} holds the top-up."
        return step("runs", "run_again", f"Run “{run.candidate.name}” again", why, "Run it again", run.number)
    return step("runs", "new_run", "Evaluate a candidate", "Explore on dev first. Each test run uses up an attempt.")


def _settled_when_frozen(gold: GoldSet) -> int:
    facts, left_out = gold.facts, gold.facts["left_out"]
    passed_over = left_out["duplicates"] + left_out["seen_test"] + facts.get("outside_sample", 0)
    return int(facts["test"] + facts["dev"] + passed_over)

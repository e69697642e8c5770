"""After an INCONCLUSIVE run on test: the scorecard's advice, and the page that starts a top-up."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.cache import cache
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from evaluation.actions.top_ups import start_top_up
from evaluation.models import Run
from evaluation.planning.needs import Need, effort
from evaluation.queries.design_top_ups import further_needs
from evaluation.queries.forecast import disclosed_outlooks, forecast, team_habits
from evaluation.queries.history import commitment
from evaluation.queries.outlooks import after_run
from evaluation.queries.runs import runs_in_full
from evaluation.queries.top_ups import newer_gold_set, supply_for, top_up_obstacle, top_up_since
from evaluation.scoring.verdicts import Verdict
from evaluation.scoring.wording import title
from evaluation.web.assumptions import AssumptionsForm, in_words
from labeling.goldset.digest import TEST
from labeling.queries.pools import design_number, pool_of
from labeling.stats.strata import FEWEST
from workspace.access import LEADS
from workspace.errors import Conflict, Invalid
from workspace.models import Role
from workspace.models.lookups import one
from workspace.text import counted
from workspace.web.forms import Form
from workspace.web.pages import ProjectRequest, go, project_page

_LINES_SHOWN = 4
_BEYOND = "Even all that the design can draw would probably not bring a PASS."


class StartForm(Form):
    size = forms.IntegerField(min_value=1)
    overlap = forms.IntegerField()


def advice(run: Run, role: Role) -> dict[str, Any] | None:
    """What a scorecard says about settling its run."""
    if run.split != TEST or run.verdict != Verdict.INCONCLUSIVE:
        return None
    if newer := newer_gold_set(run.gold_set):
        return {"newer": newer, "tested": newer.runs.filter(split=TEST).order_by("number").values("number").last()}
    if started := top_up_since(run.gold_set):
        return {"round": started, "open": started.items.filter(open=True).count()}
    upcoming = commitment(run.gold_set, run.plan)
    if upcoming.caveats:
        return {"upcoming": upcoming}
    if run.scorecard["caveats"] or (design_number(run.gold_set) and not pool_of(run.gold_set)):
        return None
    found, habits = _forecast_in_words(run, role, upcoming.attempt), team_habits(run.project)
    offer = _offer(run, found["tickets"], habits.overlap, habits.seconds) if role == Role.LEAD else None
    return {"upcoming": upcoming, "forecast": found, "offer": offer}


def _forecast_in_words(run: Run, role: Role, attempt: int) -> dict[str, Any]:
    """Kept, because simulating takes up to a second and a run never changes."""
    key = f"forecast:{run.pk}:{run.at.timestamp()}:{role}:{attempt}"
    words: dict[str, Any] | None = cache.get(key)
    if words is None and design_number(run.gold_set):
        words = _designed_in_words(run, role, attempt)
        cache.set(key, words, timeout=None)
    elif words is None:
        assumed, withheld = disclosed_outlooks(run, role)
        found = forecast(assumed, run.plan.plan, attempt)
        lines = found.hopeless or found.wanting
        words = {
            "tickets": found.tickets,
            "hopeless": bool(found.hopeless),
            "withheld": withheld,
            "lines": [in_words(*line) for line in lines[:_LINES_SHOWN]],
            "more": len(lines[_LINES_SHOWN:]),
        }
        cache.set(key, words, timeout=None)
    return words


def _designed_in_words(run: Run, role: Role, attempt: int) -> dict[str, Any]:
    """For leads alone, since a need rests on the counts of single strata."""
    pool, card = pool_of(run.gold_set), run.gold_set.card.card
    found = further_needs(run, pool, attempt) if pool and role == Role.LEAD else []
    hopeless = [each for each in found if each.tickets[0] is None]
    lines = hopeless or sorted((each for each in found if each.tickets[0]), key=lambda each: -(each.tickets[0] or 0))
    return {
        "tickets": max((each.tickets[0] or 0 for each in found), default=0) or FEWEST,
        "hopeless": bool(hopeless),
        "withheld": role != Role.LEAD,
        "lines": [
            {"title": title(each.quantity, card), "need": Need(each.tickets[0] or 0, obstacle=_BEYOND * bool(hopeless))}
            for each in lines[:_LINES_SHOWN]
        ],
        "more": len(lines[_LINES_SHOWN:]),
    }


@project_page(LEADS)
def top_up(request: ProjectRequest, number: int) -> HttpResponse:
    run: Run = one(runs_in_full(request.project), number=number)
    if obstacle := top_up_obstacle(run):
        raise Conflict(obstacle)
    if design := design_number(run.gold_set):  # Its needs do not follow from a rate and a share.
        return go(request, "design", design)
    upcoming = commitment(run.gold_set, run.plan)
    form = AssumptionsForm(request.POST, after_run(run), team_habits(request.project))
    found = forecast(form.assumed(), run.plan.plan, upcoming.attempt) if form.is_valid() else None
    context = {"run": run, "form": form, "rows": form.rows(found), "forecast": found, "upcoming": upcoming}
    if found:
        context["offer"] = _offer(run, found.tickets, form.cleaned_data["overlap"], form.cleaned_data["seconds"])
    return render(request, "evaluation/planner/top_up.html", context)


@require_POST
@project_page(LEADS)
def start(request: ProjectRequest, number: int) -> HttpResponse:
    run: Run = one(runs_in_full(request.project), number=number)
    form = StartForm(request.POST)
    if not form.is_valid():
        raise Invalid("A top-up needs a whole number of tickets, from 1, and an overlap.")
    new = start_top_up(request.user, run, **form.cleaned_data)
    messages.success(request, f"Round {new.number} has started with {counted(new.size, 'ticket')}, all for the test.")
    return go(request, "overview")


def _offer(run: Run, tickets: int, overlap: int, seconds: float) -> dict[str, Any]:
    left, filtered = supply_for(run.gold_set)
    return {
        "effort": effort(tickets, 0, overlap, seconds),
        "overlap": overlap,
        "seconds": seconds,
        "left": left,
        "size": min(tickets, left),
        "design": design_number(run.gold_set),
        "filtered": filtered,
    }

"""Starting rounds and following them."""

from dataclasses import fields
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from labeling.actions.rounds import MAX_OVERLAP, MAX_SEED, close_round, set_round_paused, start_round
from labeling.blind import shown_columns
from labeling.queries.cards import affected_tickets, current_card
from labeling.queries.populations import Population
from labeling.queries.rounds import round_progress
from labeling.queries.tickets import in_need_of_labels
from labeling.web.fields import column_choices, day_field
from workspace.access import LEADS
from workspace.models import Role
from workspace.text import counted
from workspace.web.forms import Form, posted
from workspace.web.pages import ProjectRequest, go, project_page


class RoundForm(Form):
    pilot = forms.TypedChoiceField(
        label="Kind of round",
        coerce=lambda kind: kind == "pilot",
        initial="sample",
        widget=forms.RadioSelect,
        choices=[
            ("sample", "Sample: each ticket goes to a few people, and can enter the test"),
            ("pilot", "Pilot: everyone labels every ticket to try the card, and none enters the test"),
        ],
    )
    size = forms.IntegerField(label="Tickets", required=False, min_value=1, help_text="Empty takes them all.")
    overlap = forms.IntegerField(
        initial=2, min_value=1, max_value=MAX_OVERLAP, help_text="People who label each ticket of a sample."
    )
    leads_too = forms.BooleanField(label="In a pilot, the leads label every ticket too", required=False)
    first_day = day_field("From")
    last_day = day_field("To")
    words = forms.CharField(label="Containing the words", required=False, max_length=200)
    column = forms.ChoiceField(
        label="Where the column", required=False, help_text="If it is hidden, you cannot label in this round."
    )
    value = forms.CharField(label="Equals", required=False)
    seed = forms.IntegerField(
        required=False, min_value=0, max_value=MAX_SEED, help_text="The same seed draws the same tickets."
    )
    affected_by = forms.IntegerField(required=False, min_value=2, widget=forms.HiddenInput)


@project_page(LEADS)
def rounds(request: ProjectRequest) -> HttpResponse:
    shown = shown_columns(request.project)
    return render(request, "labeling/rounds.html", {"rounds": round_progress(request.project), "shown": shown})


@project_page(LEADS)
def new_round(request: ProjectRequest) -> HttpResponse:
    project = request.project

    def start(data: dict[str, Any]) -> HttpResponse:
        population = Population(**{field.name: data.pop(field.name) for field in fields(Population)})
        agents_only = not data.pop("leads_too") and data["pilot"]
        new = start_round(request.user, project, population=population, agents_only=agents_only, **data)
        messages.success(request, f"Round {new.number} has started with {counted(new.size, 'ticket')}.")
        return go(request, "rounds")

    versions = {str(number): number for number in range(2, current_card(project).number + 1)}
    affected_by = versions.get(request.GET.get("affected_by", ""))
    planned = {name: request.GET[name] for name in ("size", "overlap") if name in request.GET}
    form = RoundForm(*posted(request), initial=planned | {"affected_by": affected_by})
    form.choices("column", column_choices(project, "Any"))
    if started := form.submit(start):
        return started
    context = {
        "form": form,
        "affected_by": affected_by,
        "available": (affected_tickets(project, affected_by) if affected_by else in_need_of_labels(project)).count(),
        "agents": project.members.filter(active=True, role=Role.AGENT).count(),
    }
    return render(request, "labeling/new_round.html", context)


@require_POST
@project_page(LEADS)
def pause(request: ProjectRequest, number: int) -> HttpResponse:
    set_round_paused(request.user, request.project, number, paused="resume" not in request.POST)
    return go(request, "rounds")


@require_POST
@project_page(LEADS)
def close(request: ProjectRequest, number: int) -> HttpResponse:
    close_round(request.user, request.project, number)
    messages.success(request, f"Round {number} is closed. Tickets that nobody had labeled can be drawn again.")
    return go(request, "rounds")

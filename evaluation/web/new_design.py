"""Choosing a design: its strata, what it needs beside a random sample, and its first round."""

from dataclasses import fields
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render

from evaluation.actions.designs import start_designed_round
from evaluation.designs.choice import COMPARISON, LABEL, MOST_FACTOR, WAYS, Choice
from evaluation.models import Candidate
from evaluation.queries.design_previews import preview_design
from evaluation.queries.forecast import team_habits
from evaluation.queries.proposals import propose
from evaluation.queries.runs import stored_candidates
from labeling.actions.rounds import MAX_OVERLAP, MAX_SEED
from labeling.queries.cards import current_card
from labeling.queries.freeze_preview import usual_options
from labeling.queries.tickets import sliced_columns
from labeling.web.fields import day_field
from workspace.access import LEADS
from workspace.errors import Invalid
from workspace.models import Project
from workspace.text import counted
from workspace.web.forms import Form, posted
from workspace.web.pages import ProjectRequest, go, project_page


class DesignForm(Form):
    candidate = forms.ChoiceField()
    incumbent = forms.ChoiceField()
    question = forms.ChoiceField()
    plan = forms.ChoiceField(label="Plan to forecast")
    margin = forms.FloatField(
        label="Margin, in points",
        initial=1,
        min_value=0,
        max_value=99,
        help_text="How much less accurate the candidate may be.",
    )
    threshold = forms.FloatField(
        required=False, min_value=0, max_value=1, help_text="Below this confidence, both abstain."
    )
    keywords = forms.CharField(help_text="With commas between them.")
    column = forms.ChoiceField(label="Slice column")
    oversample = forms.CharField(required=False, help_text="With commas between them. Empty: none.")
    factor = forms.FloatField(
        initial=Choice.factor, min_value=1, max_value=MOST_FACTOR, help_text="How many times as often they are drawn."
    )
    first_day = day_field("From")
    last_day = day_field("To")
    keep_duplicates = forms.BooleanField(label="Keep repeated texts: they are real traffic", required=False)
    seed = forms.IntegerField(
        required=False, min_value=0, max_value=MAX_SEED, help_text="The same seed draws the same tickets."
    )
    size = forms.IntegerField(label="Tickets", required=False, min_value=1)
    overlap = forms.IntegerField(required=False, min_value=1, max_value=MAX_OVERLAP)

    def __init__(self, request: ProjectRequest, by: str) -> None:
        project, way = request.project, WAYS[by]
        self.by, self.project, self.habits = by, project, team_habits(project)
        self.stored = {str(each.pk): each for each in stored_candidates(project)}
        self.plans = {} if by == COMPARISON else {str(each.number): each for each in project.plans.order_by("-number")}
        initial = {"keep_duplicates": usual_options(project).keep_duplicates}
        super().__init__(
            *posted(request), initial=initial | dict(zip(("candidate", "incumbent"), self.stored, strict=False))
        )

        named = [(pk, f"{each.name} ({each.created_at:%Y-%m-%d %H:%M})") for pk, each in self.stored.items()]
        questions = current_card(project).card.questions
        self.choices("candidate", named if way.predicted else [*named, ("", "None")])
        self.choices("incumbent", named)
        self.choices("question", [(each.key, each.key) for each in questions])
        self.choices("plan", [(number, each.title) for number, each in self.plans.items()])
        self.choices("column", [(name, name) for name in sliced_columns(project)])
        self.fields["candidate"].required = way.predicted
        self.fields["oversample"].label = "Labels to oversample" if by == LABEL else "Values to oversample"
        shown = {"incumbent": by == COMPARISON, "question": questions[1:] and way.predicted, "plan": self.plans}
        shown |= {name: name in way.takes for each in WAYS.values() for name in each.takes}
        for name in (name for name, wanted in shown.items() if not wanted):
            del self.fields[name]

    @property
    def main_fields(self) -> list[forms.BoundField]:
        names = list(self.fields)
        return [self[name] for name in names[: names.index("first_day")]]

    @property
    def choice(self) -> Choice:
        data = {each.name: self.cleaned_data[each.name] for each in fields(Choice) if each.name in self.cleaned_data}
        for name in data.keys() & {"keywords", "oversample"}:
            data[name] = tuple(filter(None, map(str.strip, data[name].split(","))))
        if "margin" in data:
            data["margin"] = round(data["margin"] / 100, 12)
        return Choice(self.by, **data)

    def chosen(self, name: str) -> Candidate | None:
        return self.stored.get(self.cleaned_data.get(name, ""))


@project_page(LEADS)
def new_design(request: ProjectRequest) -> HttpResponse:
    project, by = request.project, request.GET.get("by", "")
    by = by if by in WAYS else COMPARISON
    form = DesignForm(request, by)
    context = {"form": form, "ways": WAYS, "by": by, "way": WAYS[by], "lacking": _lacking(project, form)}

    def preview(data: dict[str, Any]) -> HttpResponse:
        proposal = propose(project, form.choice, form.chosen("candidate"), form.chosen("incumbent"))
        version = form.plans.get(data.get("plan", ""))
        found = preview_design(proposal, version.plan if version else None)
        overlap = data["overlap"] or form.habits.overlap
        return render(request, "evaluation/designs/new.html", context | {"preview": found, "overlap": overlap})

    def start(data: dict[str, Any]) -> HttpResponse:
        if not data["size"] or not data["overlap"]:
            raise Invalid("A round needs a number of tickets and an overlap.")
        draw = {name: data[name] for name in ("size", "overlap", "seed")}
        draw |= {name: form.chosen(name) for name in ("candidate", "incumbent")}
        new = start_designed_round(request.user, project, form.choice, **draw)
        messages.success(request, f"Round {new.number} has started with {counted(new.size, 'ticket')}.")
        return go(request, "design", new.design["design"])

    done = form.submit(start if "start" in request.POST else preview)
    return done or render(request, "evaluation/designs/new.html", context)


def _lacking(project: Project, form: DesignForm) -> str:
    """What the design needs and the project has not."""
    if "column" in form.fields and not sliced_columns(project):
        return "column"
    return "predictions" if len(form.stored) < WAYS[form.by].predicted + (form.by == COMPARISON) else ""

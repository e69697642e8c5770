"""Challenging gold labels, and freezing what the judges made of them."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from evaluation.actions.challenges import FEWEST_CONTROLS, Review, start_challenge
from evaluation.actions.rescoring import request_correction
from evaluation.actions.run_tickets import open_tickets
from evaluation.models import Run
from evaluation.queries.run_tickets import OUTCOME_TITLES, Selection, scored_tickets
from evaluation.queries.runs import runs_in_full
from labeling.actions.rounds import MAX_OVERLAP
from labeling.queries.challenges import challenge_report, correction_obstacle, find_challenge, unreviewable_keys
from workspace.access import LEADS
from workspace.errors import Invalid
from workspace.models.lookups import one
from workspace.web.forms import Form, posted
from workspace.web.pages import ProjectRequest, go, project_page

# Ticks do not carry from page to page, so a page holds more than usual.
_TICKETS_PER_PAGE = 200


class ChallengeForm(Form):
    among = forms.ChoiceField(label="Mix them with", widget=forms.RadioSelect, initial="sample")
    controls = forms.IntegerField(
        label="Size of the sample",
        required=False,
        min_value=1,
        help_text=f"Left empty: as many as are challenged, and at least {FEWEST_CONTROLS}.",
    )
    overlap = forms.IntegerField(label="Judges for each ticket", min_value=2, max_value=MAX_OVERLAP, initial=2)


class CorrectionForm(Form):
    name = forms.CharField(label="Name of the new version", max_length=80)


@project_page(LEADS)
def new_challenge(request: ProjectRequest, number: int) -> HttpResponse:
    run: Run = one(runs_in_full(request.project), number=number)
    questions = [each.key for each in run.gold_set.card.card.questions]
    selection = Selection(
        question=request.GET.get("question") or questions[0],
        outcome="abstained" if request.GET.get("outcome") == "abstained" else "wrong",
    )
    barred = unreviewable_keys(run.gold_set, run.split)
    form, ticked = ChallengeForm(*posted(request)), request.POST.getlist("ticket")
    whole = f"The rest of the {run.split} split, which makes {run.gold_set.facts[run.split] - len(barred):,} tickets"
    form.choices("among", [("sample", "A sample of the tickets that it got right"), ("whole", whole)])

    def act(data: dict[str, Any]) -> HttpResponse:
        if "all" not in request.POST and not ticked:
            raise Invalid("Tick the tickets whose gold label you doubt, or challenge all.")
        keys = scored_tickets(run, selection).without(barred).keys if "all" in request.POST else ticked
        review = Review(keys, data["controls"], data["among"] == "whole", data["overlap"])
        return go(request, "challenge", start_challenge(request.user, run, review).number)

    if done := form.submit(act):
        return done
    opened = open_tickets(request.user, run, selection, request.GET.get("page"), _TICKETS_PER_PAGE)
    context = {
        "run": run,
        "form": form,
        "opened": opened,
        "rows": [(ticket, scored, ticket.key not in barred, ticket.key in ticked) for ticket, scored in opened.rows],
        "eligible": len(opened.listed.without(barred)),
        "selection": selection,
        "questions": questions,
        "tabs": [(name, OUTCOME_TITLES[name]) for name in ("wrong", "abstained")],
    }
    return render(request, "evaluation/challenges/new.html", context)


@project_page(LEADS)
def challenge(request: ProjectRequest, number: int) -> HttpResponse:
    project, shown = request.project, find_challenge(request.project, number)
    run: Run = one(runs_in_full(project), number=shown.design["run"])
    rest = Form(request.POST if "rest" in request.POST else None)
    form = CorrectionForm(
        request.POST if "name" in request.POST else None, initial={"name": f"v{project.gold_sets.count() + 1}"}
    )

    def review_the_rest(_: dict[str, Any]) -> HttpResponse:
        review = Review(whole=True, overlap=shown.overlap)
        return go(request, "challenge", start_challenge(request.user, run, review).number)

    def freeze(data: dict[str, Any]) -> HttpResponse:
        return go(request, "job", request_correction(request.user, shown, data["name"]).pk)

    if done := rest.submit(review_the_rest) or form.submit(freeze):
        return done
    report = challenge_report(shown)
    context = {
        "round": shown,
        "run": run,
        "report": report,
        "obstacle": correction_obstacle(shown),
        "form": form,
        "rest": rest,
        "judgments": report["unreviewed"] * shown.overlap,
    }
    return render(request, "evaluation/challenges/challenge.html", context)


routes = [
    path("scorecards/<id:number>/challenge/", new_challenge, name="new_challenge"),
    path("rounds/<id:number>/challenge/", challenge, name="challenge"),
]

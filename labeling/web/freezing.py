"""Freezing a gold set. The preview reads every settled ticket, so the page asks for it separately."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from labeling.actions.freezing import request_freeze
from labeling.goldset.composition import SPLIT_METHODS, FreezeOptions
from labeling.queries.agreement import agreement_facts
from labeling.queries.freeze_preview import preview_freeze, read_standing, usual_options
from labeling.queries.sampling import latest_design
from labeling.web.fields import column_choices
from labeling.web.gold_sets import account_of
from workspace.access import LEADS
from workspace.web.forms import Form
from workspace.web.pages import ProjectRequest, go, project_page


class FreezeForm(Form):
    name = forms.CharField(max_length=80)
    dev_percent = forms.IntegerField(
        label="Dev share, in percent",
        min_value=0,
        max_value=99,
        help_text="Dev is for exploring and tuning. The rest is the test.",
    )
    split_by = forms.ChoiceField(label="Split", choices=list(SPLIT_METHODS.items()))
    group_column = forms.ChoiceField(
        required=False, help_text="Tickets with one value, such as a customer, stay together."
    )
    design = forms.TypedChoiceField(label="The test is", coerce=int, required=False, empty_value=None)
    keep_duplicates = forms.BooleanField(label="Keep repeated texts: they are real traffic", required=False)
    fresh_test = forms.BooleanField(label="Leave out test tickets that were exported or scored", required=False)
    agreed_only = forms.BooleanField(label="Leave open disputes out (no candidate can then pass)", required=False)

    def options(self) -> FreezeOptions:
        chosen = {name: value for name, value in self.cleaned_data.items() if name not in ("name", "dev_percent")}
        if chosen["split_by"] != "group":
            chosen["group_column"] = ""
        return FreezeOptions(dev_share=self.cleaned_data["dev_percent"] / 100, **chosen)


def _form(request: ProjectRequest) -> FreezeForm:
    project = request.project
    before = usual_options(project)
    usual = vars(before) | {"name": f"v{project.gold_sets.count() + 1}", "dev_percent": round(100 * before.dev_share)}
    form = FreezeForm(request.POST or usual | {"design": request.GET.get("design") or latest_design(project)})
    designs = [(pool.number, f"The {pool.kind} sample of design {pool.number}") for pool in project.pools.all()]
    form.choices("design", [(0, "A random sample"), *sorted(designs)])
    form.choices("group_column", column_choices(project, "None"))
    return form


@project_page(LEADS)
def freeze(request: ProjectRequest) -> HttpResponse:
    form = _form(request)

    def act(data: dict[str, Any]) -> HttpResponse:
        return go(request, "job", request_freeze(request.user, request.project, data["name"], form.options()).pk)

    return ("freeze" in request.POST and form.submit(act)) or render(request, "labeling/freeze.html", {"form": form})


@project_page(LEADS)
def freeze_preview(request: ProjectRequest) -> HttpResponse:
    form = _form(request)

    def show(data: dict[str, Any]) -> HttpResponse:
        preview = preview_freeze(read_standing(request.project, form.options()))
        account = account_of(preview.card.card, preview.facts | {"agreement": agreement_facts(request.project)})
        return render(request, "labeling/freeze_preview.html", {"preview": preview, **account})

    return form.submit(show) or render(request, "labeling/freeze_preview.html", {"form": form})


routes = [
    path("gold-sets/freeze/", freeze, name="freeze"),
    path("gold-sets/freeze/preview/", freeze_preview, name="freeze_preview"),
]

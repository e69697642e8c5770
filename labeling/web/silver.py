"""How rule-made and model-made labels hold up against blind ones."""

from dataclasses import replace

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from labeling.actions.silver import open_silver_report
from labeling.queries.cards import current_card
from labeling.queries.silver import measurable
from workspace.access import LEADS
from workspace.web.forms import Form
from workspace.web.pages import ProjectRequest, project_page

_MAPPED = "map."
_SUGGESTED_SIZE = 200


class SilverForm(Form):
    labels = forms.ChoiceField(required=False)
    question = forms.ChoiceField(required=False)


@project_page(LEADS)
def silver(request: ProjectRequest) -> HttpResponse:
    project, card = request.project, current_card(request.project).card
    known = {each.source or f"column.{each.column}": each for each in measurable(project)}
    form = SilverForm(request.GET)
    form.choices("labels", [(code, each.title) for code, each in known.items()])
    form.choices("question", [(question.key, question.key) for question in card.questions])
    form.is_valid()
    context = {"form": form, "several": len(card.questions) > 1, "size": _SUGGESTED_SIZE}
    if known:
        code = form.cleaned_data.get("labels") or next(iter(known))
        mapping = {k.removeprefix(_MAPPED): v for k, v in request.GET.dict().items() if k.startswith(_MAPPED) and v}
        chosen = replace(known[code], mapping=mapping)
        report = open_silver_report(request.user, project, chosen, form.cleaned_data.get("question", ""))
        context |= {
            "code": code,
            "silver": chosen,
            "report": report,
            "values": [*mapping.items(), *((row["value"], "") for row in report["unmatched_values"])],
            "titles": card.question(report["question"]).titles.items(),
        }
    return render(request, "labeling/silver.html", context)


routes = [path("rounds/silver/", silver, name="silver")]

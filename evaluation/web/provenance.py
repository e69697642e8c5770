"""Reading and stating where a candidate came from."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from evaluation.actions.provenance import give_provenance
from evaluation.models import Run
from evaluation.provenance import TITLES, Provenance, read_provenance
from evaluation.queries.provenance import provenance_of
from evaluation.queries.runs import runs_in_full
from workspace.access import READERS, SUBMITTERS, authorize
from workspace.documents import MAX_DOCUMENT_BYTES
from workspace.models.lookups import one
from workspace.web.forms import Form, posted
from workspace.web.pages import ProjectRequest, go, project_page


def _field(name: str, help_text: str, rows: int = 0) -> forms.CharField:
    widget = forms.Textarea({"rows": rows}) if rows else forms.TextInput()
    return forms.CharField(label=TITLES[name], required=False, help_text=help_text, widget=widget)


class ProvenanceForm(Form):
    model_hash = _field("model_hash", "Of the model's file, as sha256sum prints it.")
    training_data_hash = _field("training_data_hash", "Of the file that it was trained on.")
    training_time = _field("training_time", "When training ended, like 2025-03-31 or 2025-03-31T14:05Z.")
    schema_versions = _field("schema_versions", "One a line, like “features: 3”.", 2)
    parameters = _field("parameters", "One a line, like “learning_rate: 0.01”.", 3)
    prompt = _field("prompt", "Its text or its name. A record keeps only the hash of a long one.", 3)
    file = forms.FileField(label="Or a file", required=False, help_text="YAML or JSON. It overrides what is typed.")


@project_page(READERS)
def provenance(request: ProjectRequest, number: int) -> HttpResponse:
    if request.method == "POST":
        authorize(request.user, request.project, SUBMITTERS)
    run: Run = one(runs_in_full(request.project), number=number)
    known = provenance_of(run)
    form = ProvenanceForm(*posted(request), initial=known.given.as_data())
    for name in run.plan.plan.provenance:
        form.fields[name].label = f"{TITLES[name]} (the plan requires it)"

    def act(data: dict[str, Any]) -> HttpResponse:
        given = {name: data[name] for name in TITLES}
        if file := data["file"]:
            given |= read_provenance(file.read(MAX_DOCUMENT_BYTES + 1), file.name).as_data()
        give_provenance(request.user, run, Provenance.from_data(given))
        messages.success(request, "The provenance is saved.")
        return go(request, "provenance", run.number)

    context = {"run": run, "provenance": known, "sections": known.sections(None)}
    context |= {"form": form if request.role in SUBMITTERS else None}
    return form.submit(act) or render(request, "evaluation/record/provenance.html", context)


routes = [path("scorecards/<id:number>/provenance/", provenance, name="provenance")]

"""Uploading tickets and labels."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from labeling.actions.label_import import request_label_import
from labeling.actions.ticket_import import request_ticket_import
from labeling.files.tickets import ColumnChoice
from labeling.queries.cards import current_card
from workspace.access import LEADS
from workspace.web.forms import Form, posted, table_field
from workspace.web.pages import ProjectRequest, go, project_page


def _column(label: str) -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=200)


class TicketsForm(Form):
    file = table_field("Tickets file")
    id = _column("Id column")
    subject = _column("Subject column")
    text = _column("Text column")
    date = _column("Date column")
    date_order = forms.ChoiceField(
        required=False,
        choices=[("", "Ask if unclear"), ("day-first", "Day first: 31/12"), ("month-first", "Month first: 12/31")],
    )


class LabelsForm(Form):
    file = table_field("Labels file")
    final = forms.ChoiceField(
        label="The file holds",
        required=False,
        initial="",
        widget=forms.RadioSelect,
        choices=[
            ("", "Judgments by several raters, to be compared"),
            ("human", "Final labels made by people"),
            ("rule", "Final labels made by rules"),
            ("model", "Final labels made by a model"),
        ],
        help_text="Final labels settle their tickets. No candidate can pass on labels made by rules or a model.",
    )


@project_page(LEADS)
def import_tickets(request: ProjectRequest) -> HttpResponse:
    def start(data: dict[str, Any]) -> HttpResponse:
        file = data.pop("file")
        job = request_ticket_import(request.user, request.project, (file.name, file), ColumnChoice(**data))
        return go(request, "job", job.pk)

    form = TicketsForm(*posted(request))
    return form.submit(start) or render(request, "labeling/import_tickets.html", {"form": form})


@project_page(LEADS)
def import_labels(request: ProjectRequest) -> HttpResponse:
    def start(data: dict[str, Any]) -> HttpResponse:
        job = request_label_import(request.user, request.project, (data["file"].name, data["file"]), data["final"])
        return go(request, "job", job.pk)

    form = LabelsForm(*posted(request))
    context = {"form": form, "card": current_card(request.project).card}
    return form.submit(start) or render(request, "labeling/import_labels.html", context)


routes = [
    path("tickets/import/", import_tickets, name="import_tickets"),
    path("tickets/import-labels/", import_labels, name="import_labels"),
]

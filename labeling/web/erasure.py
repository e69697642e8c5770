"""Erasing tickets: the choice, its preview, and the account of each erasure."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone

from labeling.actions.erasure import plan_erasure, request_erasure
from labeling.actions.ticket_list import show_tickets
from labeling.blind import shown_columns
from labeling.models import Erasure
from labeling.queries import erasure_preview as preview
from labeling.queries.erasure_scope import Scope, Wanted, likely_personal
from labeling.queries.tickets import STANDINGS
from labeling.web.fields import column_choices
from workspace.access import LEADS
from workspace.errors import Conflict
from workspace.models.lookups import one
from workspace.web.forms import Form, posted
from workspace.web.pages import ROWS_PER_PAGE, ProjectRequest, go, paged, project_page


class ErasureForm(Form):
    column = forms.ChoiceField(label="Find tickets by", required=False)
    values = forms.CharField(label="Equal to", widget=forms.Textarea({"rows": 3}), help_text="One id or value a line.")
    identical = forms.BooleanField(label="Also erase other tickets with the same text", required=False)
    personal = forms.MultipleChoiceField(
        label="Columns that identify a person",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Their values leave the tickets, and are sought in notes, prompts and the card. "
        "Other columns keep a value only while another ticket has it.",
    )


@project_page(LEADS)
def erasures(request: ProjectRequest) -> HttpResponse:
    """The search is posted, so that an address reaches no log and no browser history."""
    project = request.project
    initial = {"values": request.GET.get("ticket", ""), "personal": likely_personal(project)}
    form, choices = ErasureForm(*posted(request), initial=initial), column_choices(project, "Id")
    form.choices("column", choices)
    form.choices("personal", choices[1:])
    if not choices[1:]:
        del form.fields["personal"]
    context: dict[str, Any] = {"form": form, "past": project.erasures.select_related("user").order_by("-number")}

    def act(data: dict[str, Any]) -> HttpResponse:
        wanted = Wanted(data["values"].splitlines(), data["column"], data["identical"])
        scope = plan_erasure(request.user, project, wanted, data.get("personal", ()))
        if "seal" in request.POST:
            try:
                return go(request, "job", request_erasure(request.user, scope, request.POST["seal"]).pk)
            except Conflict as refusal:
                form.refusal = refusal
        return render(request, "labeling/erasure/preview.html", context | _preview(request, scope, wanted))

    return form.submit(act) or render(request, "labeling/erasure/list.html", context)


def _preview(request: ProjectRequest, scope: Scope, wanted: Wanted) -> dict[str, Any]:
    project = request.project
    listed = project.tickets.filter(pk__in=scope.ids).order_by("pk")
    if wanted.column and wanted.column not in shown_columns(project):  # A match tells as much as the cell would.
        listed = listed.filter(STANDINGS["settled"][1])
    rows = show_tickets(request.user, project, list(listed.values_list("pk", flat=True)[:ROWS_PER_PAGE]))
    return {
        "total": len(scope.ids),
        "rows": rows,
        "unlisted": len(scope.ids) - len(rows),
        "counts": preview.titled(preview.erasure_counts(scope)),
        "examples": preview.quoting_examples(scope),
        "identical": preview.identical_left(scope).count(),
        "copies": preview.copies_of(project, scope.ids, timezone.now()),
        "choice": [(name, value) for name in ErasureForm.base_fields for value in request.POST.getlist(name)],
        "seal": preview.seal_of(scope.ids),
    }


@project_page(LEADS)
def erasure(request: ProjectRequest, number: int) -> HttpResponse:
    found: Erasure = one(request.project.erasures.select_related("user"), number=number)
    context = {
        "erasure": found,
        "counts": preview.titled(found.counts),
        "copies": preview.copies_of(request.project, list(found.tickets.values_list("pk", flat=True)), found.at),
        "rows": paged(request, found.tickets.order_by("pk").values_list("ticket__key", flat=True)),
    }
    return render(request, "labeling/erasure/erasure.html", context)


routes = [
    path("tickets/erasures/", erasures, name="erasures"),
    path("tickets/erasures/<id:number>/", erasure, name="erasure"),
]

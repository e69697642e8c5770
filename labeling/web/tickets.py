"""The ticket list, one ticket's lineage, and the choice of columns."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from labeling.actions.cards import add_example, may_be_an_example
from labeling.actions.ticket_import import choose_columns
from labeling.actions.ticket_list import show_lineage, show_tickets
from labeling.queries.ticket_list import first_ids, matching
from labeling.web.ticket_filter import FilterForm
from workspace.access import LEADS
from workspace.models.lookups import one
from workspace.web.forms import Form, posted
from workspace.web.pages import ROWS_PER_PAGE, ProjectRequest, go, project_page


class ColumnsForm(Form):
    shown = forms.TypedMultipleChoiceField(coerce=int, required=False)
    sliced = forms.TypedMultipleChoiceField(coerce=int, required=False)


@project_page(LEADS)
def tickets(request: ProjectRequest) -> HttpResponse:
    project, form = request.project, FilterForm(request, request.project)
    # Paging by id spares a search from counting every match.
    ids = first_ids(project, matching(project, form.chosen()), form.given.get("after", 0), ROWS_PER_PAGE + 1)
    context = {
        "form": form,
        "rows": show_tickets(request.user, project, ids[:ROWS_PER_PAGE]),
        "next": ids[-2] if len(ids) > ROWS_PER_PAGE else None,
        "pair": form.pair and form.pair_titles(form.pair),
        "any_tickets": bool(ids) or project.tickets.exists(),
    }
    return render(request, "labeling/tickets.html", context)


@project_page(LEADS)
def ticket(request: ProjectRequest, number: int) -> HttpResponse:
    if erasure := request.project.erasures.filter(tickets=number).first():
        messages.info(request, "That ticket was erased.")
        return go(request, "erasure", erasure.number)
    found = one(request.project.tickets.all(), pk=number)
    row, lineage = show_lineage(request.user, request.project, found)
    context = {"row": row, "lineage": lineage, "exemplary": row.settled and may_be_an_example(found)}
    return render(request, "labeling/ticket.html", context)


@require_POST
@project_page(LEADS)
def make_example(request: ProjectRequest, number: int) -> HttpResponse:
    add_example(request.user, request.project, number)
    messages.success(request, "The ticket is an example on the card's draft. Agents see it once you publish.")
    return go(request, "publish_card")


@project_page(LEADS)
def columns(request: ProjectRequest) -> HttpResponse:
    known = list(request.project.columns.all())
    form = ColumnsForm(*posted(request))
    for field in ("shown", "sliced"):
        form.choices(field, [(column.pk, column.name) for column in known])
    if form.is_valid():
        choose_columns(request.user, request.project, **form.cleaned_data)
        messages.success(request, "The columns are saved. Gold sets frozen from now on take these slices.")
        return go(request, "tickets")
    return render(request, "labeling/columns.html", {"columns": known})

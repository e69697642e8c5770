"""The ticket list, one ticket's lineage, and the choice of columns."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from labeling.actions.cards import add_example, may_be_an_example
from labeling.actions.exposure import show_to_lead
from labeling.actions.ticket_import import choose_columns
from labeling.queries.cards import latest_card
from labeling.queries.gold_sets import part_of
from labeling.queries.lineage import lineage
from labeling.queries.scope import POOLED, Pair, Scope, first_judgments
from labeling.queries.ticket_list import TicketFilter, describe_tickets, first_ids, matching
from labeling.queries.tickets import STANDINGS
from labeling.web.fields import PAIR, column_choices, day_field, label_choices, pair_in
from workspace.access import LEADS
from workspace.models import Project
from workspace.web.forms import Form, posted
from workspace.web.pages import ROWS_PER_PAGE, ProjectRequest, go, one, project_page


class FilterForm(Form):
    words = forms.CharField(label="Search", required=False, max_length=200, widget=forms.SearchInput)
    standing = forms.ChoiceField(required=False, choices=[("", "Any"), *((k, v[0]) for k, v in STANDINGS.items())])
    label = forms.ChoiceField(label="Settled as", required=False)
    column = forms.ChoiceField(required=False)
    value = forms.CharField(label="Equals", required=False)
    first_day = day_field("From")
    last_day = day_field("To")
    after = forms.IntegerField(required=False)
    gold_set = forms.IntegerField(required=False)
    part = forms.CharField(required=False)
    version = forms.IntegerField(required=False)
    round = forms.IntegerField(required=False)


class ColumnsForm(Form):
    shown = forms.TypedMultipleChoiceField(coerce=int, required=False)
    sliced = forms.TypedMultipleChoiceField(coerce=int, required=False)


@project_page(LEADS)
def tickets(request: ProjectRequest) -> HttpResponse:
    project, version = request.project, latest_card(request.project)
    labels = label_choices(version.card) if version else {}
    form = FilterForm(request.GET)
    form.choices("label", [("", "Any"), *((code, title) for code, (title, _) in labels.items())])
    form.choices("column", column_choices(project, "None"))
    form.is_valid()
    chosen = dict(form.cleaned_data)
    after, label, pair = chosen.pop("after", None) or 0, labels.get(chosen.pop("label", "")), pair_in(request)
    gold, part = project.gold_sets.filter(number=chosen.pop("gold_set", None)).first(), chosen.pop("part", "")
    scope = Scope(chosen.pop("version", None) or POOLED, chosen.pop("round", None))
    frozen = part_of(gold, part) if gold else None
    found = matching(project, TicketFilter(**chosen, label=label and label[1], pair=pair, scope=scope, frozen=frozen))
    # Paging by id spares a search from counting every match.
    ids = first_ids(project, found, after, ROWS_PER_PAGE + 1)
    with show_to_lead(request.user, project, ids[:ROWS_PER_PAGE]) as shown:
        rows = describe_tickets(project, shown)
    context = {
        "form": form,
        "rows": rows,
        "next": ids[-2] if len(ids) > ROWS_PER_PAGE else None,
        "pair": pair and _titles(project, scope, pair),
        "kept": [
            (name, request.GET[name]) for name in (*PAIR, "version", "round", "gold_set", "part") if name in request.GET
        ],
        "gold": gold,
        "part": part,
        "any_tickets": bool(ids) or project.tickets.exists(),
    }
    return render(request, "labeling/tickets.html", context)


def _titles(project: Project, scope: Scope, pair: Pair) -> list[str]:
    titles = first_judgments(project, scope).history.latest.card.question(pair.question).titles
    return [titles.get(key, key) for key in (pair.first, pair.second)]


@project_page(LEADS)
def ticket(request: ProjectRequest, number: int) -> HttpResponse:
    if erasure := request.project.erasures.filter(tickets=number).first():
        messages.info(request, "That ticket was erased.")
        return go(request, "erasure", erasure.number)
    found = one(request.project.tickets.all(), pk=number)
    with show_to_lead(request.user, request.project, [number]) as shown:
        (row,) = describe_tickets(request.project, shown)
        context = {"row": row, "lineage": lineage(found, row), "exemplary": row.settled and may_be_an_example(found)}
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

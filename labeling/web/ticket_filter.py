"""The filters of the ticket list: those that a lead types, and those that a link from another page carries."""

from typing import Any

from django import forms
from django.http import HttpRequest

from labeling.queries.cards import latest_card
from labeling.queries.gold_versions import part_of
from labeling.queries.scope import POOLED, Pair, Scope, first_judgments
from labeling.queries.ticket_list import TicketFilter
from labeling.queries.tickets import STANDINGS
from labeling.web.fields import PAIR, column_choices, day_field, label_choices, pair_in
from workspace.models import Project
from workspace.web.forms import Form

_TYPED = ("words", "standing", "label", "column", "value", "first_day", "last_day")
_CARRIED = (*PAIR, "version", "round", "gold_set", "part")


class FilterForm(Form):
    """A filter that is not valid is shown with its error, and left out."""

    words = forms.CharField(label="Search", required=False, max_length=200, widget=forms.SearchInput)
    standing = forms.ChoiceField(required=False, choices=[("", "Any"), *((k, v[0]) for k, v in STANDINGS.items())])
    label = forms.ChoiceField(label="Settled as", required=False)
    column = forms.ChoiceField(required=False)
    value = forms.CharField(label="Equals", required=False)
    first_day = day_field("From")
    last_day = day_field("To")
    after = forms.IntegerField(required=False, min_value=0, max_value=2**62)
    gold_set = forms.IntegerField(required=False)
    part = forms.CharField(required=False)
    version = forms.IntegerField(required=False)
    round = forms.IntegerField(required=False)

    def __init__(self, request: HttpRequest, project: Project) -> None:
        super().__init__(request.GET)
        version = latest_card(project)
        self.project, self.pair = project, pair_in(request)
        self.labels = label_choices(version.card) if version else {}
        self.choices("label", [("", "Any"), *((code, title) for code, (title, _) in self.labels.items())])
        self.choices("column", column_choices(project, "None"))
        self.full_clean()
        self.given: dict[str, Any] = {name: value for name, value in self.cleaned_data.items() if value}
        self.gold = (
            project.gold_sets.filter(number=self.given["gold_set"]).first() if "gold_set" in self.given else None
        )
        self.scope = Scope(self.given.get("version", POOLED), self.cleaned_data.get("round"))

    def chosen(self) -> TicketFilter:
        given = self.given
        return TicketFilter(
            **{name: given[name] for name in given.keys() & {"words", "standing", "column", "value"}},
            first_day=given.get("first_day"),
            last_day=given.get("last_day"),
            label=self.labels[given["label"]][1] if "label" in given else None,
            pair=self.pair,
            scope=self.scope,
            frozen=part_of(self.gold, given.get("part", "")) if self.gold else None,
        )

    def typed(self) -> list[forms.BoundField]:
        return [self[name] for name in _TYPED]

    def carried(self) -> list[tuple[str, str]]:
        return [(name, self.data[name]) for name in _CARRIED if name in self.data]

    def pair_titles(self, pair: Pair) -> list[str]:
        titles = first_judgments(self.project, self.scope).history.latest.card.question(pair.question).titles
        return [titles.get(key, key) for key in (pair.first, pair.second)]

"""Form fields and query parameters that several pages share."""

import re
from urllib.parse import urlencode

from django import forms, template
from django.http import HttpRequest

from labeling.card import Card
from labeling.queries.scope import Pair
from workspace.models import Project

register = template.Library()

PAIR = ("question", "first", "second")


def day_field(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


def column_choices(project: Project, blank: str) -> list[tuple[str, str]]:
    return [("", blank), *((column.name, column.name) for column in project.columns.all())]


def label_choices(card: Card) -> dict[str, tuple[str, tuple[str, str]]]:
    """By a code for the form: each label's title, and its question and key."""
    several = len(card.questions) > 1
    return {
        f"{position}:{key}": (f"{question.key}: {title}" if several else title, (question.key, key))
        for position, question in enumerate(card.questions)
        for key, title in question.titles.items()
    }


def pair_in(request: HttpRequest) -> Pair | None:
    given = [request.GET.get(name, "") for name in PAIR]
    return Pair(*given) if all(given) else None


@register.simple_tag
def pair_query(*pair: str) -> str:
    return urlencode(dict(zip(PAIR, pair, strict=True)))


@register.filter
def without_options(message: object) -> str:
    """A message without its mention of a command's option, such as “(--text)”, for a page that has a control."""
    return re.sub(r" \(--[a-z][^)]*\)", "", str(message))

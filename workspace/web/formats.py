"""Template tags and filters that every page has."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.encoding import escape_uri_path
from django.utils.html import format_html

from workspace.text import counted

register = template.Library()
register.filter(counted)

UNDEFINED = "–"


@register.filter
def number(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:,.0f}"


@register.filter
def decimal(value: float | None, places: int = 3) -> str:
    return UNDEFINED if value is None else f"{value:,.{places}f}".replace("-", "−")


@register.filter
def percent(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:.1%}"


@register.simple_tag(takes_context=True)
def page(context: template.Context, name: str, *arguments: Any) -> str:
    """The address of one of this project's pages."""
    return reverse(name, args=[context["project"].slug, *arguments])


@register.simple_tag(takes_context=True)
def nav(context: template.Context, name: str, title: str) -> str:
    """A link of the side bar, marked while the page shown lies under it."""
    address, path = page(context, name), escape_uri_path(context["request"].path)
    here = path == address if name == "overview" else path.startswith(address)
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, "page" if here else "false", title)

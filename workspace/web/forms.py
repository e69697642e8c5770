"""Forms that show an action's refusal beside what was typed."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, HttpResponse

from workspace.errors import Conflict, Invalid, Refusal


class Renderer(TemplatesSetting):
    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"


class Form(forms.Form):
    refusal: Refusal | None = None

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.label_suffix = ""

    def choices(self, field: str, choices: Any) -> None:
        self.fields[field].choices = choices  # type: ignore[attr-defined]

    def submit(self, act: Callable[[dict[str, Any]], HttpResponse]) -> HttpResponse | None:
        """The action's response, or None if the page should be shown (again)."""
        if self.is_valid():
            try:
                return act(self.cleaned_data)
            except (Invalid, Conflict) as refusal:
                self.refusal = refusal
        return None


def posted(request: HttpRequest) -> tuple[Any, Any]:
    """A form's data and files, which leave it unbound unless the request is a POST."""
    return (request.POST, request.FILES) if request.method == "POST" else (None, None)


def table_field(label: str, *, required: bool = True) -> forms.FileField:
    return forms.FileField(label=label, required=required, help_text="CSV, TSV, JSONL, JSON or an Excel workbook.")

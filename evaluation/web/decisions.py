"""Signing, reading and downloading decision records."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import path
from django.utils.http import content_disposition_header

from evaluation.actions.decisions import LONGEST_REASON, download_record, sign_record
from evaluation.models import Run
from evaluation.queries.decisions import draft_of, listed_records, reading_of
from evaluation.queries.runs import runs_in_full
from evaluation.record.content import Reading, is_override
from evaluation.record.markdown import as_markdown
from evaluation.record.sections import sections
from workspace.access import LEADS, READERS
from workspace.errors import NotFound
from workspace.models.lookups import one
from workspace.web.forms import Form, posted
from workspace.web.pages import ProjectRequest, go, paged, project_page


def _as_html(reading: Reading) -> str:
    styles = [Path(settings.STATICFILES_DIRS[0], name).read_text("utf-8") for name in ("goldgate.css", "record.css")]
    return render_to_string("evaluation/record/download.html", {"reading": reading, "styles": styles})


_FORMATS: dict[str, tuple[str, Callable[[Reading], str | bytes]]] = {
    "html": ("text/html; charset=utf-8", _as_html),
    "md": ("text/markdown; charset=utf-8", as_markdown),
    "json": ("application/json", Reading.as_json),
}


class SignForm(Form):
    ticked = forms.MultipleChoiceField(
        label="Manual checks",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick those that were made and passed. Shipping needs them all.",
    )
    decision = forms.ChoiceField(widget=forms.RadioSelect)
    reason = forms.CharField(required=False, max_length=LONGEST_REASON, widget=forms.Textarea({"rows": 3}))


@project_page(LEADS)
def sign(request: ProjectRequest, number: int) -> HttpResponse:
    run: Run = one(runs_in_full(request.project), number=number)
    draft, form, overriding = draft_of(run), SignForm(*posted(request)), is_override(True, run.verdict)
    form.choices("decision", [("ship", "Ship, as an override" if overriding else "Ship"), ("hold", "Do not ship")])
    checks = {str(position): check for position, check in enumerate(run.plan.plan.checklist)}
    form.choices("ticked", checks)
    if not checks:
        del form.fields["ticked"]
    needed = "An override needs one." if overriding else "Optional."
    form.fields["reason"].help_text = f"{needed} It stands at the top of the record, for engineers and viewers too."

    def act(data: dict[str, Any]) -> HttpResponse:
        ships, seal = data["decision"] == "ship", request.POST.get("seal", "")
        ticked = [checks[position] for position in data.get("ticked", ())]
        signed = sign_record(request.user, run, ships=ships, reason=data["reason"], seal=seal, ticked=ticked)
        return go(request, "record", signed.number)

    context = {"run": run, "draft": draft, "form": form, "sections": sections(draft.subject, run.scorecard)}
    return form.submit(act) or render(request, "evaluation/record/sign.html", context)


@project_page(READERS)
def records(request: ProjectRequest) -> HttpResponse:
    return render(request, "evaluation/record/list.html", {"rows": paged(request, listed_records(request.project))})


@project_page(READERS)
def record(request: ProjectRequest, number: int) -> HttpResponse:
    reading = reading_of(one(request.project.records.all(), number=number), request.role)
    return render(request, "evaluation/record/record.html", {"reading": reading})


@project_page(READERS)
def record_file(request: ProjectRequest, number: int, file_type: str) -> HttpResponse:
    if file_type not in _FORMATS:
        raise NotFound(f"A record comes as {', '.join(_FORMATS)}.")
    content_type, write = _FORMATS[file_type]
    reading = download_record(request.user, one(request.project.records.all(), number=number), file_type)
    name = f"{request.project.slug}-decision-{number}.{file_type}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(write(reading), content_type=content_type, headers=headers)


routes = [
    path("scorecards/<id:number>/sign/", sign, name="sign_record"),
    path("decisions/", records, name="records"),
    path("decisions/<id:number>/", record, name="record"),
    path("decisions/<id:number>/<str:file_type>/", record_file, name="record_file"),
]

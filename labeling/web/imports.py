"""Importing tickets and labels: the upload, its preview, and what came of it."""

from typing import Any

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path

from labeling.actions.import_drafts import discard_upload, hold_upload
from labeling.actions.import_steps import download_problems
from labeling.actions.label_import import request_label_import
from labeling.actions.ticket_import import request_ticket_import
from labeling.files.columns import ColumnChoice
from labeling.files.label_columns import LabelChoice
from labeling.files.label_words import UnknownLabel
from labeling.files.labels import label_table
from labeling.files.preview import preview_labels, preview_tickets
from labeling.files.tickets import ticket_table
from labeling.models import ImportDraft
from labeling.queries.cards import current_card
from labeling.queries.imports import EXPIRED, choice_of, earlier_choices, fitting, remembered_labels
from labeling.web.import_choices import label_choice, label_controls, ticket_choice, ticket_controls
from workspace.access import LEADS
from workspace.errors import NotFound, Refusal
from workspace.jobs.downloads import file_reply
from workspace.jobs.files import file_parts
from workspace.jobs.queue import a_worker_is_alive
from workspace.jobs.watching import own_jobs
from workspace.models import Job
from workspace.models.lookups import one
from workspace.tables.limits import MAX_FILE_BYTES
from workspace.web.forms import Form, posted, table_field
from workspace.web.pages import ProjectRequest, go, project_page


class TicketsForm(Form):
    file = table_field("Tickets file")


class LabelsForm(Form):
    file = table_field("Labels file")


@project_page(LEADS)
def upload(request: ProjectRequest, kind: Job.Kind) -> HttpResponse:
    def hold(data: dict[str, Any]) -> HttpResponse:
        draft = hold_upload(request.user, request.project, kind, (data["file"].name, data["file"]))
        return go(request, "import_preview", draft.pk)

    of_labels = kind == Job.Kind.IMPORT_LABELS
    form = (LabelsForm if of_labels else TicketsForm)(*posted(request))
    waiting = request.project.import_drafts.filter(user=request.user, kind=kind, file__isnull=False)
    context = {
        "form": form,
        "kind": kind,
        "card": current_card(request.project).card if of_labels else None,
        "waiting": waiting.exclude(job__state=Job.State.DONE).select_related("file").order_by("-pk")[:5],
        "limit": MAX_FILE_BYTES,
    }
    return form.submit(hold) or render(request, "labeling/imports/upload.html", context)


@project_page(LEADS)
def preview(request: ProjectRequest, draft: int) -> HttpResponse:
    drafts = request.project.import_drafts.select_related("job", "beginning")
    held: ImportDraft = one(drafts, pk=draft, user=request.user)
    job, context = held.job, {"draft": held, "job": held.job, "kind": Job.Kind(held.kind)}
    if job and job.state == Job.State.DONE:
        return go(request, "job", job.pk)
    if job and not job.ended:
        return render(request, "labeling/imports/running.html", context | {"no_worker": not a_worker_is_alive()})
    if held.beginning is None or held.file_id is None:
        raise NotFound(EXPIRED)
    if "discard" in request.POST:
        discard_upload(request.user, held)
        return go(request, held.kind)
    of_labels = held.kind == Job.Kind.IMPORT_LABELS
    if "import" in request.POST:
        sent, skip = request.POST, request.POST["import"] == "good"
        if of_labels:
            request_label_import(request.user, request.project, held, sent.get("final", ""), label_choice(sent), skip)
        else:
            request_ticket_import(request.user, request.project, held, ticket_choice(sent), skip)
        return go(request, "import_preview", draft)

    # Once the lead has changed something, the last try's refusal is out of date.
    refusal = Refusal.from_json(job.result) if job and request.method != "POST" else None
    start = b"".join(file_parts(held.beginning)), held.beginning.name
    try:
        context |= (_labels if of_labels else _tickets)(request, held, start)
    except Refusal as unreadable:
        refusal = unreadable
    return render(request, "labeling/imports/preview.html", context | {"refusal": refusal})


def _tickets(request: ProjectRequest, draft: ImportDraft, start: tuple[bytes, str]) -> dict[str, Any]:
    table = ticket_table(*start, ColumnChoice(), cut=draft.cut)
    remembered = None
    if request.method == "POST":
        choice = ticket_choice(request.POST)
    elif draft.job:
        choice = choice_of(draft.job, ColumnChoice)
    else:
        remembered = fitting(earlier_choices(request.project, ColumnChoice), table.columns)
        choice = remembered or ColumnChoice()
    shown = preview_tickets(table, choice)
    return {"preview": shown, "remembered": remembered} | ticket_controls(shown)


def _labels(request: ProjectRequest, draft: ImportDraft, start: tuple[bytes, str]) -> dict[str, Any]:
    card, job = current_card(request.project).card, draft.job
    table = label_table(*start, LabelChoice(), card, cut=draft.cut)
    remembered = None
    if request.method == "POST":
        choice, final = label_choice(request.POST), request.POST.get("final", "")
    elif job:
        choice, final = choice_of(job, LabelChoice), job.params.get("final", "")
    else:
        earlier = earlier_choices(request.project, LabelChoice)
        remembered = fitting(earlier, table.columns)
        choice, final = remembered_labels(remembered, earlier, card), ""
    shown = preview_labels(table, choice, card, bool(final))
    met_later = [UnknownLabel(**word) for word in (job.result.get("unknown_labels", ()) if job else ())]
    return {"preview": shown, "remembered": remembered, "final": final} | label_controls(shown, card, final, met_later)


@project_page(LEADS)
def problems(request: ProjectRequest, job: int) -> StreamingHttpResponse:
    return file_reply(download_problems(request.user, one(own_jobs(request.user, request.project), pk=job)))


routes = [
    path("tickets/import/", upload, {"kind": Job.Kind.IMPORT_TICKETS}, name="import_tickets"),
    path("tickets/import-labels/", upload, {"kind": Job.Kind.IMPORT_LABELS}, name="import_labels"),
    path("tickets/uploads/<id:draft>/", preview, name="import_preview"),
    path("tickets/imports/<id:job>/problems.csv", problems, name="import_problems"),
]

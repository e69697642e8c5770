"""What waits for a lead, and audits of agreed tickets."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render

from labeling.actions.adjudication import draw_audit
from labeling.queries.dispute_summary import summarize_disputes
from workspace.access import LEADS
from workspace.text import counted
from workspace.web.forms import Form, posted
from workspace.web.pages import ProjectRequest, go, project_page


class AuditForm(Form):
    size = forms.IntegerField(label="Tickets to audit", initial=20, min_value=1, max_value=100_000)


@project_page(LEADS)
def disputes(request: ProjectRequest) -> HttpResponse:
    def draw(data: dict[str, Any]) -> HttpResponse:
        drawn = draw_audit(request.user, request.project, data["size"])
        messages.success(request, f"Drew {counted(drawn, 'agreed ticket')}. Confirm or correct each.")
        return go(request, "disputes")

    form = AuditForm(*posted(request))
    return form.submit(draw) or render(
        request, "labeling/disputes.html", {"form": form, "summary": summarize_disputes(request.project, request.user)}
    )

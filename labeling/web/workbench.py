"""The two keyboard screens: labeling and adjudication. Both get their tickets from the API."""

from django.http import HttpResponse
from django.shortcuts import render

from workspace.access import LABELERS, LEADS
from workspace.web.pages import ProjectRequest, project_page


@project_page(LABELERS)
def label(request: ProjectRequest) -> HttpResponse:
    return render(request, "base.html")


@project_page(LEADS)
def adjudicate(request: ProjectRequest) -> HttpResponse:
    return render(request, "base.html")

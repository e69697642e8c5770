"""Reading the card. Agents come here, so all that is not a published card is for leads alone."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from labeling.queries.cards import affected_tickets, changes_since, latest_card
from labeling.queries.drafts import draft_card
from labeling.web import card_drafts
from labeling.web.card_reading import readable
from workspace.access import EVERYONE
from workspace.models import Role
from workspace.models.lookups import one
from workspace.web.editors import yaml_download
from workspace.web.pages import ProjectRequest, project_page


@project_page(EVERYONE)
def card(request: ProjectRequest, number: int | None = None) -> HttpResponse:
    project = request.project
    latest = latest_card(project)
    version = latest if number is None else one(project.cards.all(), number=number)
    changes = changes_since(project, version.number - 1, version.number) if version else []
    context: dict[str, Any] = {
        "version": version,
        "latest": latest,
        "changes": changes,
        "numbers": range(latest.number if latest else 0, 0, -1),
    }
    if version:
        context |= readable(version.card)
    if request.role == Role.LEAD:
        context["has_draft"] = draft_card(project) is not None
        if version and any(change.affects for change in changes):
            context["affected"] = affected_tickets(project, version.number).count()
    return render(request, "labeling/card/card.html", context)


@project_page(EVERYONE)
def card_yaml(request: ProjectRequest, number: int) -> HttpResponse:
    return yaml_download(one(request.project.cards.all(), number=number).card, f"card-{number}")


routes = [
    path("card/", card, name="card"),
    path("card/<id:number>/", card, name="card_version"),
    path("card/<id:number>/yaml/", card_yaml, name="card_yaml"),
    path("card/edit/", card_drafts.edit, name="edit_card"),
    path("card/publish/", card_drafts.publish, name="publish_card"),
    path("card/discard/", card_drafts.discard, name="discard_card"),
]

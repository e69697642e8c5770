"""Deleting a project, and restoring or destroying it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from workspace.access import LEADS
from workspace.actions.archives import delete_project, deleted_projects, destroy_project, restore_project
from workspace.models import Project
from workspace.models.lookups import one
from workspace.web.forms import Form, posted
from workspace.web.pages import ProjectRequest, SignedIn, project_page


class ConfirmationForm(Form):
    name = forms.CharField(label="Type the project's name", widget=forms.TextInput({"autocomplete": "off"}))


class RestoreForm(Form):
    name = forms.CharField(label="Project name", max_length=80, help_text="Change it if another project has taken it.")


@project_page(LEADS)
def delete(request: ProjectRequest) -> HttpResponse:
    def act(data: dict[str, Any]) -> HttpResponse:
        delete_project(request.user, request.project, data["name"])
        messages.success(request, f"“{request.project.name}” is deleted. You can restore it below.")
        return redirect("projects")

    form = ConfirmationForm(*posted(request))
    return form.submit(act) or render(request, "workspace/archives/delete.html", {"form": form})


def restore(request: SignedIn, deleted: int) -> HttpResponse:
    project: Project = one(deleted_projects(request.user), pk=deleted)
    form = RestoreForm(*posted(request), initial={"name": project.name})
    done = form.submit(lambda data: redirect("overview", restore_project(request.user, project, data["name"]).slug))
    return done or render(request, "workspace/archives/restore.html", {"deleted": project, "form": form})


def destroy(request: SignedIn, deleted: int) -> HttpResponse:
    project: Project = one(deleted_projects(request.user), pk=deleted)

    def act(data: dict[str, Any]) -> HttpResponse:
        destroy_project(request.user, project, data["name"])
        messages.success(request, f"“{project.name}” is destroyed.")
        return redirect("projects")

    form = ConfirmationForm(*posted(request))
    return form.submit(act) or render(request, "workspace/archives/destroy.html", {"deleted": project, "form": form})


site = [
    path("deleted/<id:deleted>/restore/", restore, name="restore_project"),
    path("deleted/<id:deleted>/destroy/", destroy, name="destroy_project"),
]
routes = [path("delete/", delete, name="delete_project")]

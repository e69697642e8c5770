"""The list of projects, and creating one."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from workspace.access import find_project
from workspace.actions.archives import deleted_projects
from workspace.actions.projects import create_project, join_as_lead, may_create_projects
from workspace.models import Project
from workspace.web.forms import Form, posted
from workspace.web.pages import SignedIn


class ProjectForm(Form):
    name = forms.CharField(label="Project name", max_length=80, help_text="One task, such as “Ticket routing”.")


def projects(request: SignedIn) -> HttpResponse:
    user = request.user
    memberships = user.memberships.filter(active=True, project__deleted_at=None)
    form = ProjectForm(*posted(request))
    context = {
        "memberships": memberships.select_related("project").order_by("project__name"),
        "deleted": deleted_projects(user),
        "others": Project.objects.exclude(pk__in=memberships.values("project")).order_by("name")
        if user.is_admin
        else [],
        "may_create": may_create_projects(user),
        "form": form,
    }
    created = form.submit(lambda data: redirect("overview", create_project(user, data["name"]).slug))
    return created or render(request, "workspace/projects.html", context)


@require_POST
def join(request: SignedIn, slug: str) -> HttpResponse:
    project = find_project(slug)
    join_as_lead(request.user, project)
    return redirect("overview", project.slug)

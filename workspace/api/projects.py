"""Projects."""

from datetime import datetime

from typing_extensions import TypedDict

from workspace.access import EVERYONE
from workspace.actions import projects
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.paging import Page, Paging, page
from workspace.api.parsing import Given, Text
from workspace.models import Project, Role


class NewProject(Given):
    name: Text


class ProjectReply(TypedDict):
    """`slug` is its name in addresses, and `role` is the caller's."""

    slug: str
    name: str
    role: Role
    created_at: datetime


def _described(project: Project, role: str) -> ProjectReply:
    return {"slug": project.slug, "name": project.name, "role": Role(role), "created_at": project.created_at}


@operation()
def list_projects(call: Call, query: Paging) -> Page[ProjectReply]:
    """List the caller's projects."""
    own = call.user.memberships.filter(active=True, project__in=Project.objects.all()).select_related("project")
    return page(own, query, lambda member: _described(member.project, member.role), "project_id")


@operation(status=201)
def create_project(call: Call, body: NewProject) -> ProjectReply:
    """Create a project.

    For administrators and the leads of any project. The caller becomes its lead, and publishes its card next.
    """
    return _described(projects.create_project(call.user, body.name), Role.LEAD)


@operation(EVERYONE)
def read_project(call: Call) -> ProjectReply:
    """Read a project."""
    return _described(call.project, call.role)


routes = [
    route("projects/", "api_projects", get=list_projects, post=create_project),
    route(f"{PROJECT}/", "api_project", get=read_project),
]

"""What the pages of a project share."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from workspace.access import authorize, find_project
from workspace.models import Project, Role, User

ROWS_PER_PAGE = 50

View = Callable[..., HttpResponseBase]


class SignedIn(HttpRequest):
    user: User


class ProjectRequest(SignedIn):
    project: Project
    role: Role


def project_page(roles: Collection[Role]) -> Callable[[View], View]:
    """Opens a page to these roles of the project in its address."""

    def decorate(view: View) -> View:
        @wraps(view)
        def page(request: ProjectRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            project = find_project(slug)
            request.role = authorize(request.user, project, roles)
            request.project = project
            return view(request, **arguments)

        return page

    return decorate


def go(request: ProjectRequest, page: str, *arguments: Any) -> HttpResponse:
    return redirect(page, request.project.slug, *arguments)


def paged(request: HttpRequest, rows: QuerySet[Any]) -> Page[Any]:
    return Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))


def installation(request: HttpRequest) -> dict[str, Any]:
    """What every template knows."""
    role = getattr(request, "role", None)
    return {
        "demo": settings.DEMO,
        "user": getattr(request, "user", None),
        "project": getattr(request, "project", None),
        "role": role,
        "is_lead": role == Role.LEAD,
    }

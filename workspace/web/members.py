"""A project's members and its audit trail."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from workspace.access import LEADS
from workspace.actions.accounts import INVITATION_LIFE, invite, may_invite
from workspace.actions.projects import add_member, deactivate_member
from workspace.errors import Conflict
from workspace.models import Role, User
from workspace.models.lookups import one
from workspace.web.accounts import welcome_link
from workspace.web.forms import Form, posted
from workspace.web.pages import ProjectRequest, go, paged, project_page

ROLE_SUMMARIES = {
    Role.AGENT: "Labels tickets, reads the card and sees their own work.",
    Role.LEAD: "Does everything in the project, including labeling.",
    Role.ENGINEER: "Downloads dev with labels and test without, and submits candidates.",
    Role.VIEWER: "Reads scorecards.",
}
_LABELING_EVENTS = ("judged", "skipped", "corrected a judgment")


class MemberForm(Form):
    username = forms.CharField(max_length=150, widget=forms.TextInput({"autocomplete": "off"}))
    role = forms.ChoiceField(choices=Role.choices)


@project_page(LEADS)
def members(request: ProjectRequest) -> HttpResponse:
    def add(data: dict[str, Any]) -> HttpResponse:
        name = User.normalize_username(data["username"])
        if "change" not in request.POST and request.project.members.filter(user__username=name, active=True).exists():
            raise Conflict(f"{name} is a member already. Their row below changes their role or gives a password link.")
        member = add_member(request.user, request.project, data["username"], Role(data["role"]))
        user = member.user
        if user == request.user and member.role != Role.LEAD:
            return redirect("projects")
        if not user.has_usable_password() and not user.invitations.exists() and may_invite(request.user, user):
            return _with_link(request, user)
        known = " They sign in with the password that they already have." if user.has_usable_password() else ""
        messages.success(request, f"{user.username} is now {member.role}.{known}")
        return go(request, "members")

    form = MemberForm(*posted(request))
    return form.submit(add) or _members_page(request, form)


@require_POST
@project_page(LEADS)
def password_link(request: ProjectRequest, member: int) -> HttpResponse:
    return _with_link(request, one(request.project.members.all(), pk=member, active=True).user)


@require_POST
@project_page(LEADS)
def deactivate(request: ProjectRequest, member: int) -> HttpResponse:
    user = one(request.project.members.all(), pk=member).user
    deactivate_member(request.user, request.project, user.username)
    messages.success(request, f"{user.username} is deactivated. Their judgments stay, and their tickets go to others.")
    return redirect("projects") if user == request.user else go(request, "members")


def _with_link(request: ProjectRequest, user: User) -> HttpResponse:
    site = settings.PUBLIC_URL or request.build_absolute_uri(reverse("projects"))
    link = {"user": user, "address": welcome_link(site, invite(request.user, user)), "days": INVITATION_LIFE.days}
    return _members_page(request, MemberForm(), link)


def _members_page(request: ProjectRequest, form: MemberForm, link: dict[str, Any] | None = None) -> HttpResponse:
    everyone = request.project.members.select_related("user").order_by("-active", "user__username")
    context = {"members": everyone, "form": form, "link": link, "roles": ROLE_SUMMARIES}
    return render(request, "workspace/members.html", context)


@project_page(LEADS)
def audit_trail(request: ProjectRequest) -> HttpResponse:
    events = request.project.events.select_related("user").order_by("-pk")
    everything = "all" in request.GET
    rows = paged(request, events if everything else events.exclude(action__in=_LABELING_EVENTS))
    return render(request, "workspace/audit_trail.html", {"rows": rows, "everything": everything})

"""A project's members."""

from urllib.parse import urljoin

from django.conf import settings
from django.urls import reverse
from typing_extensions import TypedDict

from workspace.access import LEADS
from workspace.actions import projects
from workspace.actions.accounts import invite
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.paging import Page, Paging, page
from workspace.api.parsing import Given
from workspace.models import Member, Role, User
from workspace.models.lookups import one


class Membership(Given):
    role: Role


class MemberReply(TypedDict):
    username: str
    role: Role
    active: bool
    has_password: bool


class PasswordLink(TypedDict):
    link: str


def _described(member: Member) -> MemberReply:
    return {
        "username": member.user.username,
        "role": Role(member.role),
        "active": member.active,
        "has_password": member.user.has_usable_password(),
    }


@operation(LEADS)
def list_members(call: Call, query: Paging) -> Page[MemberReply]:
    """List the members."""
    return page(call.project.members.select_related("user"), query, _described, "pk")


@operation(LEADS)
def read_member(call: Call, username: str) -> MemberReply:
    """Read a member's role."""
    return _described(one(call.project.members.all(), user__username=User.normalize_username(username)))


@operation(LEADS)
def set_member(call: Call, username: str, body: Membership) -> MemberReply:
    """Add a member, change their role or bring them back.

    An account is made if need be. It has no password until its owner opens a password link.
    """
    return _described(projects.add_member(call.user, call.project, username, body.role))


@operation(LEADS, status=204)
def deactivate_member(call: Call, username: str) -> None:
    """Deactivate a member.

    Their judgments stay, and their tickets go to others.
    """
    projects.deactivate_member(call.user, call.project, username)


@operation(LEADS, status=201)
def make_password_link(call: Call, username: str) -> PasswordLink:
    """Make a one-time link that sets a member's password."""
    member = one(call.project.members.all(), user__username=User.normalize_username(username), active=True)
    address = reverse("welcome", args=[invite(call.user, member.user)])
    return {"link": urljoin(settings.PUBLIC_URL or call.build_absolute_uri(), address)}


routes = [
    route(f"{PROJECT}/members/", "api_members", get=list_members),
    route(
        f"{PROJECT}/members/<str:username>/", "api_member", get=read_member, put=set_member, delete=deactivate_member
    ),
    route(f"{PROJECT}/members/<str:username>/password-link/", "api_password_link", post=make_password_link),
]

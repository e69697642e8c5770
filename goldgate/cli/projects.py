"""Commands for projects, their card, members and tokens."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from goldgate.cli.output import FILE, json_option, open_project, report
from workspace.errors import Invalid, NotFound, Problem

if TYPE_CHECKING:
    from workspace.models import Project, User

project = click.Group("project", help="Create, delete, restore and destroy projects.")
card = click.Group("card", help="Publish a new version of a project's card.")
member = click.Group("member", help="Add and deactivate members.")
token = click.Group("token", help="Create API tokens.")

number_option = click.option("--number", type=int, help="Which one, if several deleted projects have the name.")


@project.command("create")
@click.argument("name", metavar="PROJECT")
@click.option("--card", "card_file", type=FILE, required=True, help="The task card, as YAML or JSON.")
@json_option
def create_project(name: str, card_file: Path) -> None:
    """Create a project with its card."""
    from goldgate.startup import start_django

    start_django()
    from labeling.actions.cards import create_project_with_card
    from labeling.card import Card
    from workspace.access import OPERATOR

    new = create_project_with_card(OPERATOR, name, Card.read_file(card_file))
    report({"project": new.slug, "name": new.name}, f"Created the project {new.slug}.")


@project.command("delete")
@click.argument("name", metavar="PROJECT")
@json_option
def delete_project(name: str) -> None:
    """Hide a project from everyone. It can be restored."""
    chosen = open_project(name)
    from workspace.access import OPERATOR
    from workspace.actions import archives

    archives.delete_project(OPERATOR, chosen, name)
    way_back = f"Its tickets are kept: `goldgate project restore {chosen.slug}` brings it back."
    report({"project": chosen.slug, "number": chosen.pk}, f"Deleted the project {chosen.slug}.", way_back)


@project.command("deleted")
@json_option
def list_deleted() -> None:
    """List the deleted projects."""
    found = [
        {"project": each.slug, "number": each.pk, "deleted_at": f"{each.deleted_at:%Y-%m-%dT%H:%M:%SZ}"}
        for each in _deleted()
    ]
    lines = ["{project}, number {number}, deleted at {deleted_at}".format_map(each) for each in found]
    report({"projects": found}, *lines or ["No project is deleted."])


@project.command("restore")
@click.argument("name", metavar="PROJECT")
@number_option
@click.option("--as", "new_name", default="", metavar="NAME", help="A new name, if its own has been taken.")
@json_option
def restore_project(name: str, number: int | None, new_name: str) -> None:
    """Bring a deleted project back."""
    chosen = _one_deleted(name, number)
    from workspace.access import OPERATOR
    from workspace.actions import archives

    back = archives.restore_project(OPERATOR, chosen, new_name)
    report({"project": back.slug, "name": back.name}, f"Restored the project {back.slug}.")


@project.command("destroy")
@click.argument("name", metavar="PROJECT")
@number_option
@click.option("--confirm", required=True, metavar="PROJECT", help="The name again, since this cannot be undone.")
@json_option
def destroy_project(name: str, number: int | None, confirm: str) -> None:
    """Remove a deleted project and all that it holds, for good."""
    chosen = _one_deleted(name, number)
    from workspace.access import OPERATOR
    from workspace.actions import archives

    archives.destroy_project(OPERATOR, chosen, confirm)
    copies = "Backups and downloads that were made earlier still hold its tickets."
    report({"project": chosen.slug, "destroyed": True}, f"Destroyed the project {chosen.slug}.", copies)


@card.command("publish")
@click.argument("name", metavar="PROJECT")
@click.argument("file", type=FILE)
@click.option(
    "--merge", nargs=3, multiple=True, metavar="QUESTION OLD NEW", help="NEW takes a removed label's tickets."
)
@json_option
def publish(name: str, file: Path, merge: tuple[tuple[str, str, str], ...]) -> None:
    """Publish the next version of the card."""
    chosen = open_project(name)
    from labeling.actions.cards import publish_card
    from labeling.card import Card
    from workspace.access import OPERATOR

    merges: dict[str, dict[str, str]] = {}
    for question, old, new in merge:
        merges.setdefault(question, {})[old] = new
    version = publish_card(OPERATOR, chosen, Card.read_file(file), merges)
    report({"version": version.number}, f"Published version {version.number} of the card.")


@member.command("add")
@click.argument("name", metavar="PROJECT")
@click.argument("username")
@click.option("--role", type=click.Choice(["agent", "lead", "engineer", "viewer"]), required=True)
@json_option
def add(name: str, username: str, role: str) -> None:
    """Add a member, or change their role."""
    chosen = open_project(name)
    from workspace.access import OPERATOR
    from workspace.actions.projects import add_member
    from workspace.models import Role

    user = add_member(OPERATOR, chosen, username, Role(role)).user
    link = None if user.has_usable_password() else _password_link(user)
    lines = [f"{user.username} is now {role} in {chosen.slug}."]
    if link:
        lines.append(f"They set their password with this one-time link:\n  {link}")
    report({"project": chosen.slug, "username": user.username, "role": role, "link": link}, *lines)


@member.command("link")
@click.argument("username")
@json_option
def link(username: str) -> None:
    """Make a one-time link that sets a password."""
    address = _password_link(_user(username))
    report({"link": address}, address)


@member.command("deactivate")
@click.argument("name", metavar="PROJECT")
@click.argument("username")
@json_option
def deactivate(name: str, username: str) -> None:
    """End a membership. The person's work stays."""
    chosen = open_project(name)
    from workspace.access import OPERATOR
    from workspace.actions.projects import deactivate_member

    deactivate_member(OPERATOR, chosen, username)
    report({"project": chosen.slug, "username": username, "active": False}, f"Deactivated {username}.")


@token.command("create")
@click.argument("username")
@json_option
def create_token(username: str) -> None:
    """Create an API token. It is shown this once."""
    user = _user(username)
    from workspace.access import OPERATOR
    from workspace.actions import accounts

    secret = accounts.create_token(OPERATOR, user)
    report({"token": secret}, secret)


def _deleted() -> list["Project"]:
    from goldgate.startup import start_django

    start_django()
    from workspace.access import OPERATOR
    from workspace.actions.archives import deleted_projects

    return list(deleted_projects(OPERATOR))


def _one_deleted(name: str, number: int | None) -> "Project":
    deleted = _deleted()
    from workspace.access import project_slug

    slug = project_slug(name)
    found = [each for each in deleted if each.slug == slug and number in (None, each.pk)]
    if not found:
        raise NotFound(f"There is no such deleted project “{slug}”. `goldgate project deleted` lists them.")
    if len(found) > 1:
        choices = [
            Problem(f"--number {each.pk} was deleted on {each.deleted_at:%Y-%m-%d at %H:%M} UTC") for each in found
        ]
        raise Invalid(f"Several deleted projects are called “{slug}”. Say which:", choices)
    return found[0]


def _user(username: str) -> "User":
    from goldgate.startup import start_django

    start_django()
    from workspace.actions.accounts import find_user

    return find_user(username)


def _password_link(user: "User") -> str:
    from django.conf import settings

    from workspace.access import OPERATOR
    from workspace.actions.accounts import invite
    from workspace.web.accounts import welcome_link

    return welcome_link(settings.PUBLIC_URL or "http://127.0.0.1:8000", invite(OPERATOR, user))


COMMANDS = (project, card, member, token)

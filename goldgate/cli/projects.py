"""Commands for projects, their card, members and tokens."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from goldgate.cli.output import FILE, json_option, open_project, report

if TYPE_CHECKING:
    from workspace.models import User

project = click.Group("project", help="Create projects.")
card = click.Group("card", help="Publish a new version of a project's card.")
member = click.Group("member", help="Add and deactivate members.")
token = click.Group("token", help="Create API tokens.")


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

    new = create_project_with_card(OPERATOR, name, Card.read(card_file.read_bytes(), card_file.name))
    report({"project": new.slug, "name": new.name}, f"Created the project {new.slug}.")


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
    version = publish_card(OPERATOR, chosen, Card.read(file.read_bytes(), file.name), merges)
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

"""Who may do what in a project, and the transaction in which every write happens."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from django.db import connection
from django.utils import timezone
from django.utils.text import slugify

from workspace import sql
from workspace.errors import Forbidden, NotFound
from workspace.fields import canonical
from workspace.models import Project, Role, User


class Operator:
    """Whoever runs the `goldgate` command. They hold the database, so they act as a lead of every project."""


OPERATOR = Operator()
Actor = User | Operator

LEADS = (Role.LEAD,)
LABELERS = (Role.AGENT, Role.LEAD)
SUBMITTERS = (Role.ENGINEER, Role.LEAD)
READERS = (Role.VIEWER, Role.ENGINEER, Role.LEAD)
EVERYONE = tuple(Role)

_TURNS: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)


def account(actor: Actor) -> User | None:
    return actor if isinstance(actor, User) else None


def project_slug(name: str) -> str:
    return slugify(name, allow_unicode=True)


def find_project(name: str) -> Project:
    project = Project.objects.filter(slug=project_slug(name)).first()
    if project is None:
        raise NotFound(f"There is no project “{project_slug(name)}”.")
    return project


def authorize(actor: Actor, project: Project, roles: Collection[Role]) -> Role:
    """The actor's role. To an outsider the project looks as if it did not exist, and once deleted, to everyone."""
    if isinstance(actor, User):
        query = """SELECT m.role FROM workspace_member m JOIN workspace_project p ON p.id = m.project_id
                   WHERE m.project_id = %s AND m.user_id = %s AND m.active AND p.deleted_at IS NULL"""
        found = sql.run(query, project.pk, actor.pk)
    else:
        found = sql.run("SELECT 'lead' FROM workspace_project WHERE id = %s AND deleted_at IS NULL", project.pk)
    if not found:
        raise NotFound(f"There is no project “{project.slug}”.")
    role = Role(found[0][0])
    if role not in roles:
        raise Forbidden(f"This is for {' and '.join(f'{r}s' for r in roles)}, and your role is {role}.")
    return role


@contextmanager
def writing(actor: Actor, project: Project, roles: Collection[Role]) -> Iterator[Role]:
    """One authorized transaction. A project's writes take turns, so each sees all that came before it."""
    # Waiting here is far cheaper than in the database. Inside a transaction it could deadlock, so only outside.
    with nullcontext() if connection.in_atomic_block else _TURNS[project.pk], sql.transaction_in_turn():
        # SQLite has one writer anyway. NO KEY lets a job stage rows that refer to the project meanwhile.
        if connection.features.has_select_for_no_key_update:
            sql.run("SELECT 1 FROM workspace_project WHERE id = %s FOR NO KEY UPDATE", project.pk)
        yield authorize(actor, project, roles)


def audit(actor: Actor, project: Project | None, action: str, **details: Any) -> None:
    sql.run(
        "INSERT INTO workspace_auditevent (project_id, user_id, action, details, at) VALUES (%s, %s, %s, %s, %s)",
        project and project.pk,
        actor.pk if isinstance(actor, User) else None,
        action,
        canonical(details),
        timezone.now(),
    )

"""Creating projects and deciding who belongs to them."""

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils.module_loading import import_string

from workspace.access import LEADS, OPERATOR, Actor, audit, project_slug, writing
from workspace.actions.accounts import find_user, user_named
from workspace.errors import Conflict, Forbidden, Invalid, NotFound
from workspace.models import Member, Project, Role, User
from workspace.text import typed_text


def may_create_projects(actor: Actor) -> bool:
    if not isinstance(actor, User) or actor.is_admin:
        return True
    return actor.memberships.filter(role=Role.LEAD, active=True).exists()


@transaction.atomic
def create_project(actor: Actor, name: str) -> Project:
    if not may_create_projects(actor):
        raise Forbidden("Administrators and leads create projects.")
    project = Project()
    save_as(project, name)
    if isinstance(actor, User):
        Member.objects.create(project=project, user=actor, role=Role.LEAD)
    audit(actor, project, "created the project")
    return project


def save_as(project: Project, name: str) -> None:
    project.name = typed_text(name, "a project name", 80, required=True)
    project.slug = project_slug(project.name)
    if not 0 < len(project.slug) <= 80:
        raise Invalid("A project name needs 1 to 80 letters or digits.")
    try:
        project.save()
    except IntegrityError:
        raise Conflict(f"A project “{project.slug}” already exists. Choose another name.") from None


def add_member(actor: Actor, project: Project, username: str, role: Role) -> Member:
    """Adds a person, creating their account if need be, or changes their role, or brings them back."""
    with writing(actor, project, LEADS):
        user = user_named(username)
        if not user.memberships.filter(project=project).exists():
            # The account is about to open more than it did when its link was handed out.
            user.invitations.all().delete()
        member = _change(project, user, role=role, active=True)
        User.objects.filter(pk=user.pk).update(is_active=True)
        audit(actor, project, "set a role", user=user.username, role=role)
    return member


def join_as_lead(user: User, project: Project) -> None:
    if not user.is_admin:
        raise NotFound(f"There is no project “{project.slug}”.")
    with writing(OPERATOR, project, LEADS):
        _change(project, user, role=Role.LEAD, active=True)
        audit(user, project, "joined as administrator")


def deactivate_member(actor: Actor, project: Project, username: str) -> None:
    """Their work stays. Someone who is left with no project can no longer sign in or use a token."""
    with writing(actor, project, LEADS):
        user = find_user(username)
        member = user.memberships.filter(project=project).first()
        if member is None:
            raise NotFound(f"There is no user “{username}”.")
        _change(project, user, role=Role(member.role), active=False)
        user.invitations.all().delete()
        if not user.is_admin and not user.memberships.filter(active=True).exists():
            user.tokens.all().delete()
            User.objects.filter(pk=user.pk).update(is_active=False)
        audit(actor, project, "deactivated a member", user=user.username)


def _change(project: Project, user: User, *, role: Role, active: bool) -> Member:
    leads = project.members.filter(role=Role.LEAD, active=True).values_list("user", flat=True)
    if list(leads) == [user.pk] and not (role == Role.LEAD and active):
        raise Conflict(f"{user.username} is the only lead. Add another lead first.")
    member, _ = project.members.update_or_create(user=user, defaults={"role": role, "active": active})
    import_string(settings.AFTER_MEMBER_CHANGE)(member)
    return member

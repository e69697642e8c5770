"""Projects, who belongs to them, and what was done in them."""

from typing import ClassVar

from django.db import models

from workspace.fields import CanonicalJSON
from workspace.models.accounts import User


class Role(models.TextChoices):
    AGENT = "agent"
    LEAD = "lead"
    ENGINEER = "engineer"
    VIEWER = "viewer"


class LiveProjects(models.Manager["Project"]):
    """Leaves out deleted projects."""

    def get_queryset(self) -> models.QuerySet["Project"]:
        return super().get_queryset().filter(deleted_at=None)


class Project(models.Model):
    slug = models.SlugField(max_length=80, allow_unicode=True, db_index=False)
    name = models.CharField(max_length=80)
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True)
    destroying = models.BooleanField(db_default=False)  # Some of its rows are gone, so it cannot be restored.

    objects: ClassVar[LiveProjects] = LiveProjects()
    with_deleted: ClassVar[models.Manager["Project"]] = models.Manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["slug"], condition=models.Q(deleted_at=None), name="one_project_per_name")
        ]


class Member(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    active = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_person")]


class AuditEvent(models.Model):
    """Who did what. It holds ids and counts, never a ticket's text or label."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="events")
    user = models.ForeignKey(User, models.PROTECT, null=True, db_index=False)  # None: the command line
    action = models.CharField(max_length=40)
    details = CanonicalJSON()
    at = models.DateTimeField()

from django.utils import timezone

from tests.support.audiences import LEAD
from workspace.models import Project

ROUTES = {LEAD: "delete_project restore_project destroy_project"}


def values(world, user):
    """A deleted project, in which the user has the role that they have in the world."""
    deleted = Project.with_deleted.create(name="Earlier", slug="earlier", deleted_at=timezone.now())
    for member in world.project.members.filter(user=user):
        deleted.members.create(user=user, role=member.role)
    return {"deleted": deleted.pk}

from workspace.models.accounts import Invitation, Token, User
from workspace.models.jobs import FilePart, Job, StoredFile, Worker
from workspace.models.projects import AuditEvent, Member, Project, Role

__all__ = [
    "AuditEvent",
    "FilePart",
    "Invitation",
    "Job",
    "Member",
    "Project",
    "Role",
    "StoredFile",
    "Token",
    "User",
    "Worker",
]

from workspace.models.accounts import Invitation, SignInTry, Token, User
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
    "SignInTry",
    "StoredFile",
    "Token",
    "User",
    "Worker",
]

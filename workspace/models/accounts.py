"""People, and the secrets that identify them."""

from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=self.model.normalize_username(username or ""))


class User(AbstractBaseUser):
    username = models.CharField(max_length=150, unique=True)
    is_active = models.BooleanField(default=True)
    # An administrator may create projects and join any as its lead, but sees nothing without joining.
    is_admin = models.BooleanField(default=False)

    USERNAME_FIELD = "username"

    objects: ClassVar[UserManager] = UserManager()

    @classmethod
    def normalize_username(cls, username: str) -> str:
        return super().normalize_username(username).strip().lower()


class Token(models.Model):
    """An API token. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    hashed = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Invitation(models.Model):
    """A one-time link that sets a user's password or, without a user, creates the first account."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="invitations")
    hashed = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class SignInTry(models.Model):
    """A recent try at signing in that has not succeeded."""

    name_hash = models.CharField(max_length=64, db_index=True)  # People type passwords into that field.
    at = models.DateTimeField(db_index=True)

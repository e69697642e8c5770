"""Bearer tokens."""

from rest_framework.authentication import BaseAuthentication, get_authorization_header
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from workspace import sql
from workspace.actions.accounts import hash_secret
from workspace.models import User


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        scheme, _, secret = get_authorization_header(request).decode("latin-1").partition(" ")
        if scheme.lower() != "bearer":
            return None
        found = sql.run(
            """SELECT u.id, u.username, u.is_active FROM workspace_token t JOIN workspace_user u ON u.id = t.user_id
               WHERE t.hashed = %s AND u.is_active""",
            hash_secret(secret.strip()),
        )
        if not found:
            raise AuthenticationFailed("This token is unknown or was revoked.")
        return User.from_db("default", ["id", "username", "is_active"], found[0]), None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
